"""Where a model's files are: a folder, or a repository on the Hugging Face hub."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import transformers
from huggingface_hub import hf_hub_download

from tabia.errors import TabiaError
from tabia.models.embedded import stamp_of
from tabia.text import excerpt


@dataclass(frozen=True)
class Source:
    name: str
    location: str
    revision: str | None
    """The hub's commit. Every file is read from this one."""
    stamp: str | None = None
    """Of a folder's files."""

    @classmethod
    def find(cls, name: str) -> Self:
        folder = Path(name).expanduser()
        if folder.is_dir():
            if not (folder / "config.json").is_file():
                raise TabiaError(f"{folder.resolve()} has no config.json; name the folder of a saved model")
            return cls(name, str(folder), None, stamp_of(folder))
        try:
            config = hf_hub_download(name, "config.json")
        except Exception as error:  # the hub's errors share no base but this
            raise TabiaError(
                f"there is no folder {name!r}, and the Hugging Face hub gave no such model "
                f"({type(error).__name__}); check the spelling, the network and, for a gated model, HF_TOKEN"
            ) from None
        return cls(name, name, Path(config).parent.name)

    @property
    def served_by(self) -> str:
        return f"{self.name}@{self.revision or self.stamp}"

    def load(self, kind: Any, **options: Any) -> Any:
        """One part of the model, by its transformers class. The model's own code is never run."""
        try:
            with _no_progress_bar():
                return kind.from_pretrained(
                    self.location, revision=self.revision or "main", trust_remote_code=False, **options
                )
        except Exception as error:  # each file format has errors of its own
            raise TabiaError(f"transformers cannot load it: {excerpt(str(error), 300)}") from None


@contextmanager
def _no_progress_bar() -> Iterator[None]:
    """A second bar would garble the run's own."""
    logging = transformers.utils.logging
    shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if shown:
            logging.enable_progress_bar()
