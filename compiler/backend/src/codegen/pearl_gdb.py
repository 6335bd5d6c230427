"""Teaches gdb the values and tasks of PEARL. `smallpearl build -g` puts this script into the program."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from typing import Any

import gdb  # type: ignore[import-untyped]

# The `kind` of a PEARL type, and what belongs to that kind.
Description = dict[str, Any]

PEARL_ALIASES: dict[str, Description] = globals().get("PEARL_ALIASES", {})
PEARL_STRUCTURES: dict[str, list[tuple[str, Description]]] = globals().get("PEARL_STRUCTURES", {})
RUNTIME_TYPES = {"pearlrt::Sema": "SEMA", "pearlrt::Bolt": "BOLT"}


def pearl_describe(text: str) -> None:
    """Takes the table of one module."""
    table = json.loads(text)
    PEARL_ALIASES.update(table["aliases"])
    PEARL_STRUCTURES.update(table["structures"])
    # gdb finds a GLOBAL variable by its bare name only once it has read that module's symbols, which this makes it do.
    gdb.lookup_static_symbols(f"{table['namespace']}::debuggable_")


def describe(value: gdb.Value) -> tuple[gdb.Value, Description | None]:
    """The object that `value` is or stands for, and its PEARL type."""
    if value.type.code == gdb.TYPE_CODE_REF:
        value = value.referenced_value()
    name = value.type.unqualified().name or ""
    if simple := re.fullmatch(r"(FIXED|FLOAT|BIT|CHAR)_(\d+)|CLOCK|DURATION", name):
        return value, {"kind": simple[1] or name, "length": int(simple[2] or 0)}
    return value, {"kind": RUNTIME_TYPES[name]} if name in RUNTIME_TYPES else PEARL_ALIASES.get(name)


def seconds(microseconds: int) -> str:
    return f"{microseconds // 10**6}.{microseconds % 10**6:06}".rstrip("0").rstrip(".")


def show_duration(microseconds: int) -> str:
    minutes, rest = divmod(abs(microseconds), 60 * 10**6)
    parts = [f"{count} {unit}" for count, unit in zip(divmod(minutes, 60), ("HRS", "MIN")) if count]
    if rest or not parts:
        parts.append(f"{seconds(rest)} SEC")
    return "-" * (microseconds < 0) + " ".join(parts)


def show_clock(microseconds: int) -> str:
    minutes, rest = divmod(microseconds, 60 * 10**6)
    return f"{minutes // 60}:{minutes % 60:02}:{'0' * (rest < 10**7)}{seconds(rest)}"


def show_text(characters: gdb.Value, length: int) -> str:
    """A literal as PEARL writes it, with control characters in hexadecimal."""
    data = bytes(int(characters[index]) & 255 for index in range(min(length, most_elements())))
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = data.decode("latin-1")
    text = re.sub(r"[\0-\x1f\x7f]", lambda found: f"'\\{ord(found[0]):02X}\\'", text.replace("'", "''"))
    return f"'{text}'" + "..." * (len(data) < length)


def most_elements() -> int:
    return int(gdb.parameter("print elements") or 2**31)


def storage(value: gdb.Value, array: Description) -> tuple[gdb.Value, list[range]]:
    """The elements of an array in storage order, and the indices of each dimension."""
    if array["bounds"]:
        return value, [range(lower, upper + 1) for lower, upper in array["bounds"]]
    carried = [value["bounds"][place] for place in range(value["bounds"].type.range()[1] + 1)]
    return value["data"], [range(int(it["lower"]), int(it["lower"]) + int(it["extent"])) for it in carried]


def show_array(value: gdb.Value, array: Description) -> str:
    elements, dimensions = storage(value, array)
    places = iter(range(most_elements()))

    def row(depth: int) -> Iterator[str]:
        for _ in dimensions[depth]:
            if depth + 1 < len(dimensions):
                inner = ", ".join(row(depth + 1))
                yield f"({inner})"
                if inner.rstrip(")").endswith("..."):
                    return
            elif (place := next(places, None)) is None:
                yield "..."
                return
            else:
                yield show(elements[place], array["of"])

    bounds = ",".join(f"{it.start}:{it.stop - 1}" for it in dimensions)
    return f"({bounds}) ({', '.join(row(0))})"


def follow(value: gdb.Value, target: Description) -> gdb.Value | None:
    """The object that a reference designates, or None for NIL."""
    if target["kind"] in ("ARRAY", "TEXT"):
        return value if int(value["data"]) else None
    return value.dereference() if int(value) else None


def show(value: gdb.Value, description: Description) -> str:
    kind = description["kind"]
    if kind == "FIXED":
        return str(int(value))
    if kind == "FLOAT":
        return "(no value)" if math.isnan(float(value)) else value.format_string(raw=True)
    if kind == "BIT":
        return f"'{int(value):0{8 * value.type.sizeof}b}"[: 1 + description["length"]] + "'B"
    if kind == "CHAR":
        return show_text(value["data"], value.type.sizeof)
    if kind == "TEXT":
        return show_text(value["data"], int(value["length"]))
    if kind == "CLOCK":
        return show_clock(int(value))
    if kind == "DURATION":
        return show_duration(int(value))
    if kind == "SEMA":
        return f"SEMA({int(value['count'])})"
    if kind == "BOLT":
        entries = int(value["entries"])
        return f"BOLT({'reserved' if entries < 0 else f'entered {entries} times' if entries else 'free'})"
    if kind == "ARRAY":
        return show_array(value, description)
    if kind == "STRUCT":
        components = enumerate(PEARL_STRUCTURES[description["key"]], 1)
        return "[" + ", ".join(f"{name} = {show(value[f'c{n}'], of)}" for n, (name, of) in components) + "]"
    if kind == "REF" and description["of"]["kind"] != "PROC":
        target = follow(value, description["of"])
        if target is None:
            return "NIL"
        # A chain of structures may be endless.
        is_shown = description["of"]["kind"] != "STRUCT"
        return f"REF {show(target, description['of']) if is_shown else hex(int(value))}"
    return str(value.format_string(raw=True))


class Printer:
    """Shows one value wherever gdb prints it."""

    def __init__(self, value: gdb.Value, description: Description) -> None:
        self._value, self._description = value, description

    def to_string(self) -> str:
        return show(self._value, self._description)


def find_printer(value: gdb.Value) -> Printer | None:
    value, description = describe(value)
    return Printer(value, description) if description and not value.is_optimized_out else None


def variable(name: str) -> gdb.Value:
    """The innermost variable with this PEARL name. C++ may know it as `name_7_`."""
    spellings = re.compile(rf"(.*[:.])?{name}(_\d+_|\[abi:\w+\])?")
    frame = gdb.selected_frame()
    block = frame.block()
    while block:
        for symbol in block:
            if (symbol.is_variable or symbol.is_argument) and spellings.fullmatch(symbol.name):
                return symbol.value(frame)
        block = block.superblock
    return gdb.parse_and_eval(name)


def select(text: str) -> tuple[gdb.Value, Description]:
    """The object that a name with indices and components designates."""
    whole = re.fullmatch(r"(\w+)((?:\.\w+|\([^()]+\))*)", text.replace(" ", ""))
    if not whole:
        raise gdb.GdbError("`pearl print` needs a name such as `tank(2).level`")
    value, description = describe(variable(whole[1]))
    description = description or {"kind": "other"}
    for component, indices in [*re.findall(r"\.(\w+)|\(([^()]+)\)", whole[2]), ("", "")]:
        if description["kind"] == "REF" and description["of"]["kind"] != "PROC":
            target = follow(value, description["of"])
            if target is not None:
                value, description = target, description["of"]
            elif component or indices:
                raise gdb.GdbError(f"`{text}` follows a reference that is NIL")
        if component:
            components = PEARL_STRUCTURES.get(description.get("key", ""), [])
            found = [(n, of) for n, (name, of) in enumerate(components, 1) if name == component]
            if not found:
                raise gdb.GdbError(f"there is no component `{component}`")
            value, description = value[f"c{found[0][0]}"], found[0][1]
        elif indices:
            numbers = [int(variable(it) if it.isidentifier() else gdb.parse_and_eval(it)) for it in indices.split(",")]
            elements, dimensions = storage(value, description) if description["kind"] == "ARRAY" else (value, [])
            if len(numbers) != len(dimensions) or any(n not in it for n, it in zip(numbers, dimensions)):
                raise gdb.GdbError(f"there is no element ({indices})")
            place = 0
            for number, dimension in zip(numbers, dimensions):
                place = place * len(dimension) + number - dimension.start
            value, description = elements[place], description["of"]
    return value, description


class PrintCommand(gdb.Command):
    """Print a variable, element or component by its PEARL name: pearl print tank(2).level"""

    def invoke(self, argument: str, from_tty: bool) -> None:
        try:
            gdb.write(f"{argument} = {show(*select(argument))}\n")
        except (gdb.error, RuntimeError) as error:
            raise gdb.GdbError(str(error)) from None


class BreakCommand(gdb.Command):
    """Break on a procedure or task by its PEARL name, even if C++ knows it by another: pearl break fill"""

    def invoke(self, argument: str, from_tty: bool) -> None:
        listing = gdb.execute(f"info functions -q -n {argument}", to_string=True)
        names = set(re.findall(rf"\b(m_\w+::{re.escape(argument)}(?:_\d+_)?)\(", listing))
        for name in sorted(names) or [argument]:
            gdb.execute(f"break {name}")


def keep_to_pearl(point: gdb.Breakpoint) -> None:
    """Switches off the runtime's and the libraries' functions in a breakpoint on a name that PEARL has too."""
    if point.type != gdb.BP_BREAKPOINT or not point.visible or not (point.location or "").isidentifier():
        return
    listing = gdb.execute(f"info breakpoints {point.number}", to_string=True)
    places = re.findall(r"(?m)^(\d+\.\d+) +([yn])\S* +0x\w+ +(?:in |<)(m_\w+::)?", listing)
    if any(module for _, _, module in places):
        for number, is_on, module in places:
            if is_on == "y" and not module:
                gdb.execute(f"disable {number}")


class TasksCommand(gdb.Command):
    """List all tasks, with their lines, states and schedules."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        if not gdb.selected_inferior().pid:
            raise gdb.GdbError("the program is not running")
        text = gdb.parse_and_eval("((const char* (*)()) pearl_list_tasks)()").string(errors="replace")
        place = gdb.newest_frame().find_sal()
        # The runtime knows only where the executing task has last called it.
        if place.symtab:
            here = f"{place.symtab.filename}:{place.line}"
            text = re.sub(r"(?m)^.*(?=: task \w+ \(priority \d+\) is running)", lambda _: here, text)
        gdb.write(text)


class PearlCommand(gdb.Command):
    """Commands for PEARL programs."""


gdb.current_objfile().pretty_printers.append(find_printer)
gdb.events.breakpoint_created.connect(keep_to_pearl)
# A library that is loaded later adds its functions.
gdb.events.breakpoint_modified.connect(keep_to_pearl)
PearlCommand("pearl", gdb.COMMAND_USER, gdb.COMPLETE_NONE, True)
PrintCommand("pearl print", gdb.COMMAND_DATA, gdb.COMPLETE_SYMBOL)
BreakCommand("pearl break", gdb.COMMAND_BREAKPOINTS)
TasksCommand("pearl tasks", gdb.COMMAND_STATUS)
gdb.execute("skip -rfunction ^pearlrt::", to_string=True)
gdb.execute("skip -rfunction ^STRUCT_.*::reset", to_string=True)
gdb.execute("skip -gfile */include/pearl/*", to_string=True)
gdb.execute("skip -gfile */include/pearl/values/*", to_string=True)
