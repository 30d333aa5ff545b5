import ctypes
import pickle

import pytest
from picture_gallery import block_snapshots

import pyobjrt as rt
from pyobjrt import NSObject, address_of, inspect, objc_method, runtime
from pyobjrt.foundation import ns_from_py, observe


def test_isa_flags_follow_the_object(image, dog):
    fresh = inspect.isa(dog)
    assert (fresh.nonpointer, fresh.extra_rc, fresh.has_cxx_dtor) == (True, 1, True)
    assert fresh.shiftcls << 3 == address_of(image.Dog)
    rt.Weak(dog)
    runtime.objc_setAssociatedObject(dog, "k", "v", runtime.OBJC_ASSOCIATION_RETAIN)
    changed = inspect.compare(fresh, inspect.isa(dog)).changed
    assert changed == ("bits", "has_assoc", "weakly_referenced")
    assert not inspect.isa(image.Dog).nonpointer


def test_an_overflowed_count_is_split_with_the_side_table(dog):
    crowd = ns_from_py([dog] * 300)
    table = inspect.side_table(dog)
    assert (table.extra_rc, table.count, table.retain_count) == (173, 128, 301)
    assert inspect.isa(dog).has_sidetable_rc
    assert table.stripes[table.stripe].counts >= 1
    del crowd
    assert not inspect.side_table(dog).has_entry


def test_the_fifth_weak_reference_moves_the_entry_out_of_line(image, dog):
    assert inspect.weak_entry(dog) is None
    weaks = [rt.Weak(dog) for _ in range(4)]
    entry = inspect.weak_entry(dog)
    assert (entry.referrers, entry.out_of_line) == (tuple(map(address_of, weaks)), False)
    puppy = image.Dog()
    puppy.owner = dog
    entry = inspect.weak_entry(dog)
    assert entry.out_of_line
    assert [slot.owner for slot in entry.slots if slot.owner] == ["Dog._owner"]


def test_tagged_pointers(dog):
    number = ns_from_py(42)
    seen = inspect.tagged(number)
    assert (seen.tag, seen.payload >> 4, seen.bits ^ seen.obfuscator) == (3, 42, seen.decoded)
    assert "'hello'" in str(inspect.tagged(ns_from_py("hello")))
    assert inspect.tagged(dog) is inspect.weak_entry(number) is None
    with pytest.raises(ValueError, match="no isa"):
        inspect.isa(number)


def test_associations_name_only_what_is_safe_to_read(dog):
    assert inspect.associations(dog) == []
    toy, lost = NSObject(), NSObject()
    runtime.objc_setAssociatedObject(dog, "toy", toy, runtime.OBJC_ASSOCIATION_RETAIN)
    runtime.objc_setAssociatedObject(dog, 1, lost, runtime.OBJC_ASSOCIATION_ASSIGN)
    del lost
    seen = [(each.key_name, each.class_name) for each in inspect.associations(dog)]
    assert seen == [("toy", "NSObject"), (None, None)]


def test_pool_pages(dog):
    with rt.autoreleasepool():
        start = inspect.pool()
        with rt.autoreleasepool():
            others = [NSObject() for _ in range(600)]
            for each in (*others, dog, dog, dog):
                each.retain().autorelease()
            full = inspect.pool()
        assert inspect.pool().objects == start.objects
    assert full.depth == full.boundaries == start.depth + 1
    assert full.objects[len(start.objects) :] == tuple(map(address_of, (*others, dog, dog, dog)))
    assert [each.count for each in full.pages[1].entries[-2:]] == [1, 3]
    assert "× 3" in str(full)
    assert [page.hot for page in full.pages[:2]] == [False, True]


def test_a_class_before_and_after_its_first_message(image):
    before = inspect.class_data("Dog")
    assert (before.realized, before.rw, before.parked_categories) == (False, None, 1)
    assert sorted(before.ro.methods) == ["copyWithZone:", "fetch", "sit"]
    image.Dog.new()
    after = inspect.class_data("Dog")
    assert (after.realized, after.initialized, after.parked_categories) == (True, True, 0)
    assert [(each.category, each.names) for each in after.ext.methods] == [("Tricks", ("roll",))]


def test_a_class_is_seen_initializing():
    seen = []

    class Slow(NSObject):
        def initialize(cls):
            seen.append(inspect.class_data(cls))

    Slow.new()
    assert [(each.initializing, each.initialized) for each in seen] == [(True, False)]


def test_the_hierarchy_closes_its_loop_at_the_root(dog):
    seen = inspect.hierarchy(dog)
    root, root_meta = seen.classes[-1], seen.metaclasses[-1]
    assert (seen.names, seen.instance) == (("Dog", "Animal", "NSObject"), address_of(dog))
    assert {each.isa for each in seen.metaclasses} == {root_meta.address}
    assert (root_meta.superclass, root.superclass) == (root.address, 0)


def test_a_cache_fills_grows_and_is_invalidated(image):
    assert (inspect.cache(image.Dog).capacity, inspect.cache(image.Dog).occupied) == (0, 0)
    dog = image.Dog.alloc()
    dog.sit(), dog.roll(), dog.fetch()
    grown = inspect.cache(dog)
    assert (grown.capacity, grown.mask, grown.selectors) == (8, 7, ("fetch",))
    assert "alloc" in inspect.cache(dog, meta=True)
    rt.swizzle(image.Dog, "sit", "fetch")
    assert inspect.cache(dog).occupied == 0


def test_categories_come_first_and_shadow(image, dog):
    class Manners(rt.Category, of=image.Dog):
        def sit(self): ...

    seen = [(each.selector, each.category, each.shadowed) for each in inspect.methods(dog)]
    assert seen[:2] == [("sit", "Manners", False), ("roll", "Tricks", False)]
    assert ("sit", None, True) in seen
    assert "speak" in inspect.methods(dog, inherited=True)
    assert "speak" not in inspect.methods(dog)


def test_layout_has_offsets_ownership_and_values(dog):
    dog.owner = dog
    seen = inspect.layout(dog)
    assert [each.offset for each in seen] == [0, 8, 16, 24, 32, 40, 48]
    assert (seen["_owner"].memory, seen["_owner"].value) == ("weak", address_of(dog))
    assert (seen["_toy"].memory, seen["_legs"].memory, seen.instance_size) == ("strong", None, 56)


def test_a_protocol_and_those_it_adopts(image):
    named = inspect.protocol(image.Pet).protocols[0]
    assert named == inspect.protocol("Named")
    optional = [(m.selector, m.is_class_method) for m in named.methods if not m.required]
    assert optional == [("anonymous", True)]


def test_copying_a_block_moves_its_variable_to_the_heap():
    stack, forwarding, heap, _ = block_snapshots()
    first, stale, live = (each.captures[1].byref for each in (stack, forwarding, heap))
    assert (stack.kind, heap.kind, heap.refcount) == ("stack", "malloc", 1)
    assert (first.forwarding, first.on_heap, first.forwarded) == (first.address, False, None)
    assert stale.forwarding == live.address == live.forwarding
    assert (stale.forwarded, stale.value & 255, live.value & 255) == (live, 5, 7)


def test_an_nx_table(dog):
    table = runtime.NXCreateMapTable(runtime.NXStrValueMapPrototype, 0)
    for number in range(20):
        runtime.NXMapInsert(table, str(number), number)
    seen = inspect.table(table)
    assert (seen.count, seen.capacity) == (20, 32)
    assert {(each.key, each.value) for each in seen.buckets} == {
        (f"'{n}'", f"{n}") for n in range(20)
    }


def test_colliding_members_of_a_hash_table_form_a_chain():
    prototype = runtime.NXHashTablePrototype(lambda info, n: n % 2, lambda info, a, b: a == b)
    table = runtime.NXCreateHashTable(prototype, 0)
    for number in (1, 2, 3, 5):
        runtime.NXHashInsert(table, number)
    chains = inspect.table(table).chains
    assert {index: sorted(keys) for index, keys in chains.items()} == {0: ["2"], 1: ["1", "3", "5"]}


def test_kvo_swaps_the_isa_and_swaps_it_back(dog):
    before = inspect.kvo(dog)
    with observe(dog, "name", lambda change: None):
        during = inspect.kvo(dog)
    assert (during.class_name, during.original_class) == ("NSKVONotifying_Dog", "Dog")
    assert {"setName:", "class"} <= set(during.overrides)
    assert [each.key_path for each in during.observances] == ["name"]
    assert inspect.kvo(dog) == before


def test_the_graph_marks_strong_cycles_only(image, dog):
    owner = image.Animal()
    owner.toy, dog.owner = dog, owner
    seen = inspect.graph(owner)
    assert {(edge.name, edge.strength) for edge in seen.edges} == {
        ("toy", "strong"),
        ("owner", "weak"),
    }
    assert seen.cycles == ()
    dog.toy = owner
    assert [set(each) for each in inspect.graph(owner).cycles] == [{*map(address_of, (dog, owner))}]
    dog.toy = None


def test_holders_are_named(image):
    def scene():
        dog, owner = image.Dog(), image.Animal()
        owner.toy = owner.note = dog
        kennel = {"dogs": [dog]}  # noqa: F841
        later = (lambda held: lambda: held)(dog)  # noqa: F841
        with rt.autoreleasepool():
            dog.retain().autorelease()
            return inspect.holders(dog), f"<Animal {address_of(owner):#x}>"

    seen, owner = scene()
    assert {(each.kind, each.name) for each in seen} == {
        ("variable", "dog in scene()"),
        ("container", "kennel['dogs'][0] in scene()"),
        ("container", "the closure of <lambda>()"),
        ("ivar", f"toy of {owner}"),
        ("attribute", f"note of {owner}"),
        ("pool", "a pending autorelease"),
    }
    assert (seen.retain_count, seen.unexplained) == (3, 0)


def test_holders_counts_what_compiled_code_holds(dog):
    source = "id kept; void keep(id object) { kept = object; }"
    rt.compile(source).library.keep(ctypes.c_void_p(address_of(dog)))
    assert inspect.holders(dog).unexplained == 1


OF_OBJECTS = [
    "isa",
    "tagged",
    "side_table",
    "weak_entry",
    "associations",
    "kvo",
    "graph",
    "holders",
]
OF_CLASSES = ["header", "cache", "class_data", "hierarchy", "layout", "methods"]


def show(snapshot):
    return snapshot is None or (repr(snapshot), snapshot._repr_html_())


@pytest.mark.parametrize("name", OF_OBJECTS + OF_CLASSES)
def test_looking_causes_no_event_and_keeps_nothing_alive(image, name):
    dog = image.Dog()
    dog.toy, weak = [NSObject(), "toy"], rt.Weak(dog)
    look, before = getattr(inspect, name), inspect.isa(dog)
    with rt.trace() as events:
        snapshot = look(dog)
        show(snapshot)
    assert events == []
    assert inspect.isa(dog) == before
    assert pickle.loads(pickle.dumps(snapshot)) == snapshot
    del dog
    assert weak() is None


@pytest.mark.parametrize("name", OF_CLASSES)
def test_looking_realizes_nothing(image, name):
    for subject in ("Dog", image.Dog):
        show(getattr(inspect, name)(subject))
    assert not inspect.class_data("Dog").realized
    assert not inspect.class_data("Animal").realized


@pytest.mark.parametrize("name", OF_OBJECTS + OF_CLASSES)
def test_any_kind_of_object_can_be_looked_at(name):
    class Greeter(rt.Protocol):
        @objc_method
        def greet(self): ...

    kinds = [ns_from_py("a string too long to tag"), rt.Block(lambda: None), NSObject]
    kinds += [runtime.object_getClass(NSObject), ns_from_py(True)]
    kinds += [ns_from_py(7)] * (name != "isa") + [Greeter] * (name in OF_OBJECTS[:5])
    assert all(show(getattr(inspect, name)(each)) for each in kinds)


@pytest.mark.parametrize("name", [*OF_OBJECTS, *OF_CLASSES, "block", "table", "protocol"])
def test_what_is_not_an_object_is_refused(name):
    with pytest.raises(TypeError):
        getattr(inspect, name)(4096.0 if name in ("isa", "tagged") else 4096)


@pytest.mark.parametrize("name", [*OF_OBJECTS, *OF_CLASSES, "block"])
def test_a_dead_object_is_refused(name):
    dead = NSObject()
    dead.release()
    with pytest.raises(rt.ZombieError):
        getattr(inspect, name)(dead)


def test_other_mistakes_name_their_cause(dog):
    with pytest.raises(LookupError, match="no class named 'Unicorn'"):
        inspect.cache("Unicorn")
    with pytest.raises(TypeError, match="expected a block"):
        inspect.block(dog)
    with pytest.raises(ValueError, match="no block at 0x10"):
        inspect.block(address=16)
    with pytest.raises(TypeError, match="Isa and Cache"):
        inspect.compare(inspect.isa(dog), inspect.cache(dog))
