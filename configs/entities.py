"""Entities, nested ones too: `bilstm_crf` on another layer.

In a chain, it lets a model that was trained with entities=true run on raw text.

    eventjax --config entities --config.data=litbank --config.vectors=glove-wiki-gigaword-300
"""

from eventjax.config_files import load_config


def get_config():
    config = load_config("bilstm_crf")
    config.update(task="entities", prior_bias=True)
    return config
