"""Makes up small libraries, programs that use them, and a change to one class of each library."""

from dataclasses import dataclass, field


@dataclass
class Member:
    name: str
    is_field: bool = False
    access: str = "public"
    modifiers: set = field(default_factory=set)
    type: str = "int"
    parameters: str = ""

    def source(self, owner):
        if self.name == "new":
            return "" if owner.is_interface else f"{self.access} {owner.name}({self.parameters}) {{}}"
        modifiers = set(self.modifiers)
        if owner.is_interface:
            modifiers -= {"final"}
            modifiers |= set() if modifiers or self.is_field else {"default"}
        start = f"{'' if owner.is_interface else self.access} {' '.join(sorted(modifiers))} {self.type} {self.name}"
        if self.is_field:
            return f'{start} = "".length();'
        return f"{start}({self.parameters})" + (";" if "abstract" in modifiers else " { return 1; }")


@dataclass
class Type:
    name: str
    members: list
    extends: str = ""
    implements: str = ""
    is_interface: bool = False
    modifiers: set = field(default_factory=lambda: {"public"})
    fixed: str = ""  # members that no change touches

    def source(self, package):
        modifiers = set(self.modifiers)
        if any("abstract" in member.modifiers for member in self.members):
            modifiers.add("abstract")
        if self.is_interface or "abstract" in modifiers:
            modifiers -= {"final"}
        head = f"{' '.join(sorted(modifiers))} {'interface' if self.is_interface else 'class'} {self.name}"
        if not self.is_interface:
            head += f" extends {self.extends}" if self.extends else ""
            head += f" implements {self.implements}" if self.implements else ""
        body = " ".join(member.source(self) for member in self.members)
        return f"package {package}.lib; {head} {{ {body} {self.fixed} }}"


def library():
    def usual(prefix):
        return [
            Member("new"),
            Member(f"{prefix}Field", is_field=True),
            Member(f"{prefix}Count", is_field=True, modifiers={"static"}),
            Member(f"{prefix}Method"),
            Member(f"{prefix}Static", modifiers={"static"}),
        ]

    face = [Member("face", modifiers={"abstract"}), Member("faceDefault"), Member("faceStatic", modifiers={"static"})]
    tools = "public static void take(Base b) {} public static int ask(Face f) { return f.face(); }"
    types = [
        Type("Face", face, is_interface=True),
        Type("Base", [*usual("base"), Member("hook", access="protected")]),
        Type("Leaf", usual("leaf"), "Base", "Face", fixed="public int face() { return 2; }"),
        Type("Other", []),
        Type("Trouble", [], "RuntimeException"),
        Type("Tools", [], fixed=f"{tools} public static Leaf leaf() {{ return new Leaf(); }}"),
    ]
    return {each.name: each for each in types}


# Each runs in `User.run`. HELPERS holds the classes that some of them make.
USES = [
    "new Base();",
    "new Leaf();",
    "new Base().baseMethod();",
    "new Leaf().baseMethod();",
    "Tools.leaf().leafMethod();",
    "Tools.leaf().faceDefault();",
    "Base.baseStatic();",
    "Leaf.baseStatic();",
    "Leaf.leafStatic();",
    "Face.faceStatic();",
    "sink = new Base().baseField;",
    "new Leaf().baseField = 3;",
    "Tools.leaf().leafField = 3;",
    "sink = Leaf.leafCount;",
    "Base.baseCount = 3;",
    "Tools.take(new Leaf());",
    "Tools.ask(new Leaf());",
    "Tools.ask(new Mine());",
    "Tools.ask(() -> 4);",
    "{ Face face = new Mine(); face.faceDefault(); }",
    "{ Face face = Tools.leaf(); face.face(); }",
    "{ Base base = sink == null ? new Leaf() : new Leaf(); base.baseMethod(); }",
    "{ Base base = new Heir(); base.baseMethod(); }",
    "new Heir().inside();",
    "new Plain().baseMethod();",
    "{ java.util.function.IntSupplier later = Base::baseStatic; later.getAsInt(); }",
    "{ java.util.function.ToIntFunction<Leaf> later = Leaf::leafMethod; later.applyAsInt(Tools.leaf()); }",
    "{ java.util.function.Supplier<Object> later = Leaf::new; later.get(); }",
    "sink = Leaf.class.getName();",
    "sink = new Leaf[1];",
    'sink = (Object) "" instanceof Face;',
    "try { sink = null; } catch (Trouble e) {}",
]
HELPERS = """
class Mine implements Face { public int face() { return 5; } }
class Plain extends Base {}
class Heir extends Base {
  public int baseMethod() { return super.baseMethod(); }
  int inside() { return hook() + baseField + baseStatic() + new Base().baseMethod(); }
}"""
START = "public class Start { public static void run() { User.run(); } }"
NEVER_CALLED = ["", "", "static Base up() { return Tools.leaf(); }", "static int lazy() { return Leaf.leafStatic(); }"]


def user_sources(package, random):
    def statement():
        use = random.choice(USES)
        return f"try {{ {use} }} catch (LinkageError e) {{}}" if random.random() < 0.1 else use

    body = " ".join(statement() for _ in range(random.randint(1, 3)))
    user = f"class User {{ static Object sink; static void run() {{ {body} }} {random.choice(NEVER_CALLED)} }}"
    return {
        f"{package}/User.java": f"package {package}; import {package}.lib.*;\n{user}{HELPERS}",
        f"{package}/Start.java": f"package {package}; {START}",
    }


def _change_member(owner, random):
    member = random.choice(owner.members)
    changes = (
        ["drop", "parameters", "narrow"] if member.name == "new" else ["drop", "retype", "narrow", "static", "final"]
    )
    change = random.choice(changes + ([] if member.is_field or member.name == "new" else ["abstract", "parameters"]))
    if change == "drop":
        owner.members.remove(member)
    elif change == "retype":
        member.type = "long"
    elif change == "parameters":
        member.parameters = "int more"
    elif change == "narrow":
        member.access = random.choice(["protected", "", "private"])
    elif change == "final" and "abstract" not in member.modifiers:
        member.modifiers.add("final")
    else:
        member.modifiers = set() if change in member.modifiers else {change}


def changed_type(random):
    """The name of one class, and what it becomes; None if it is dropped."""
    owner = library()[random.choice(["Face", "Base", "Base", "Leaf", "Leaf", "Leaf"] * 4 + ["Trouble"])]
    if owner.members and random.random() < 0.6:
        _change_member(owner, random)
        return owner.name, owner
    change = random.choice(["drop", "narrow", "final", "abstract", "kind", "superclass", "interfaces"])
    if change == "narrow":
        owner.modifiers = set()
    elif change in ("final", "abstract"):
        owner.modifiers.add(change)
    elif change == "kind":
        owner.is_interface, owner.fixed = not owner.is_interface, ""
    elif change == "superclass":
        owner.extends = random.choice(["", "Other"])
    elif change == "interfaces":
        owner.implements = ""
    return owner.name, None if change == "drop" else owner
