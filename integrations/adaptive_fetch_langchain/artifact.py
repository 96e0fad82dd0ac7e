"""The Result in a form that survives LangChain's serialisers."""

import msgspec
from pydantic_core import SchemaSerializer, core_schema

from adaptive_fetch import Result


class Artifact(Result, frozen=True):
    """Checkpoints and chat histories dump a message with pydantic, which knows no msgspec struct.

    Told how, it stores the Result's JSON form, so an agent with memory does not fail on it.
    """

    __pydantic_serializer__ = SchemaSerializer(
        core_schema.any_schema(
            serialization=core_schema.plain_serializer_function_ser_schema(msgspec.to_builtins)
        )
    )


def as_artifact(result: Result | None) -> Result | None:
    return result and Artifact(**msgspec.structs.asdict(result))
