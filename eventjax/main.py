"""The command line: picks a command by the first word and turns mistakes into one message."""

import argparse
import gc
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence

from eventjax import hosts
from eventjax.errors import UserError, first_line, suggest
from eventjax.messages import Escaping, printable

# Each is a module of eventjax.commands, imported only when it runs: most need no JAX.
COMMANDS = {
    "train": "Train a model, keep its best checkpoint and score it (the default command).",
    "predict": "Label a file with a trained model.",
    "evaluate": "Label an annotated file with a trained model and score the result.",
    "score": "Score a file of predictions against a gold file.",
    "convert": "Write any readable format as JSONL, CoNLL, props or text.",
    "inspect": "Describe a corpus: sizes, labels, overlap between splits, vector coverage.",
    "benchmark": "Measure a config's training and prediction speed.",
    "sweep": "Train a grid of settings or a study over seeds, and compare them in one table.",
}
ON_ALL_HOSTS = ("train", "predict", "evaluate", "benchmark")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] in ([], ["-h"], ["--help"]):
        print(_usage())
        return 0
    _set_up_streams()
    gc.set_threshold(200_000)  # documents pile up with no cycles, and looking for some is slow
    status = _status(words)
    if status and hosts.count() > 1:  # a normal exit waits for the others, who wait for this host
        sys.stderr.flush()
        os._exit(status)
    return status


def _status(words: list[str]) -> int:
    try:
        _run("train" if words[0].startswith("-") else words.pop(0), words)
        sys.stdout.flush()
    except BrokenPipeError:  # `eventjax predict ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (UserError, OSError) as error:
        print(f"eventjax: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except (RuntimeError, ValueError) as error:  # as JAX reports a collective that failed
        if not hosts.is_lost_peer(error):
            raise
        print(f"eventjax: {hosts.LOST_PEER} ({first_line(error)})", file=sys.stderr)
        return 1
    return 0


def _run(name: str, words: list[str]) -> None:
    if name not in COMMANDS:
        raise UserError(f"There is no command {name!r}. {suggest(name, COMMANDS)}")
    command = importlib.import_module(f"eventjax.commands.{name}")
    parser = argparse.ArgumentParser(
        prog=f"eventjax {name}", description=COMMANDS[name], allow_abbrev=False
    )
    command.add_arguments(parser)
    arguments = parse(parser, words)
    if arguments.overrides and "config" not in arguments:
        raise UserError(
            f"{name} takes no {arguments.overrides[0]}: only commands with --config do."
        )
    if name in ON_ALL_HOSTS:
        hosts.join()
    if hosts.count() > 1:
        _speak_through_host_0()
    command.run(arguments)


def parse(parser: argparse.ArgumentParser, words: Sequence[str]) -> argparse.Namespace:
    """The parser's arguments, with any `--config.FIELD=VALUE` words as `overrides`."""
    arguments = parser.parse_args([word for word in words if not word.startswith("--config.")])
    arguments.overrides = [word for word in words if word.startswith("--config.")]
    return arguments


def _set_up_streams() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results are UTF-8 whatever the locale
    log = logging.getLogger("eventjax")
    log.handlers = [Escaping(), logging.StreamHandler()]
    log.setLevel(logging.INFO)
    log.propagate = False


def _speak_through_host_0() -> None:
    """Results get a descriptor of their own, as Gloo prints its greetings on standard output."""
    if hosts.index():
        logging.getLogger("eventjax").setLevel(logging.ERROR)
    else:
        sys.stdout = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _usage() -> str:
    rows = "\n".join(f"  {name:<10} {summary}" for name, summary in COMMANDS.items())
    return (
        "usage: eventjax COMMAND [OPTIONS]\n\nFinds what happened in text.\n\n"
        f"{rows}\n\n`eventjax COMMAND --help` lists a command's options."
    )


if __name__ == "__main__":
    sys.exit(main())
