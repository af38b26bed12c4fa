"""gensim is a dependency only on the Pythons for which it has a release."""

from importlib.util import find_spec

from eventjax.errors import UserError


def require_gensim(purpose: str) -> None:
    """Refuses `purpose` if gensim is not installed."""
    if find_spec("gensim") is None:
        raise UserError(
            f"{purpose} needs gensim, which is not installed: its release 4.4 does not run on "
            "Python 3.14. Install a later gensim, or eventjax with Python 3.13."
        )
