from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.schemas import entry_point, key, schema
from uptake.domain.schema import OpenPart, Schema, SchemaVariant
from uptake.domain.starter import Starter
from uptake.pipeline.starter.file import encode, load_starter
from uptake.settings import Settings
from uptake.store.facts.schema_packs import PackReader, PackWriter, unpack_names

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


def packed(schemas, earlier=None, kept=()):
    writer = PackWriter(earlier, kept)
    for commit, found in schemas.items():
        writer.add(commit, found)
    return writer.finish(1, "content", [*kept, *schemas])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(), VALUES, st.lists(VALUES, max_size=3), st.integers(0, 10_000))
def test_a_schema_comes_back_as_it_was(name, default, choices, line):
    one = key(name, default, choices=tuple(choices), line=line, read=False, aliases=("-n",))
    variant = SchemaVariant("engine", "other", {name: one}, ("gone",), (OpenPart("a", "B"),))
    entry = entry_point(one, key("beta", 0), variants=(variant,), aliases=("train",))
    original = Schema((entry,), ("broken.py",))
    read = PackReader.of(packed({"c": original})).schema("c")
    assert read == original
    assert repr(read.entry_points[0].keys["beta"].default) == "0"


def test_a_release_that_only_moves_lines_adds_no_key():
    keys = [key(f"key_{n}", n, line=n) for n in range(200)]
    moved = schema(*(replace(one, line=one.line + 3) for one in keys))
    one, both = packed({"a": schema(*keys)}), packed({"a": schema(*keys), "b": moved})
    assert len(PackReader.of(both).lines) - len(PackReader.of(one).lines) == 3
    assert PackReader.of(both).schema("b") == moved


def test_a_pack_that_is_continued_drops_the_old_head_and_still_lists_a_removed_key():
    release, head = schema(key("old"), key("kept")), schema(key("old"), key("brief"))
    first = packed({"release": release, "head": head})
    later = packed({"next": schema(key("kept"))}, first, ["release"])
    assert later == packed({"release": release, "next": schema(key("kept"))})
    assert PackReader.of(later).schema("head") is None
    assert unpack_names(later.names).keys == {"old": "release", "kept": "next"}


def test_packs_pass_through_the_starter_file(tmp_path):
    starter = Starter(schemas={"lab/trainer": packed({"c": schema(key("beta"))})})
    (tmp_path / "starter").write_bytes(encode(starter))
    assert load_starter(Settings(starter=True, starter_file=tmp_path / "starter")) == starter
