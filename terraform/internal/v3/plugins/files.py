"""Tells what a file of the plugin folder holds, whether it can run, and whether it is running.

It runs none of that file's code, and imports only from the standard library. It follows a plugin's top-level statements
as far as their outcome is certain, and finds no fault where it is not. This file is managed as code.
"""

# A plugin may use the names that this file has, so it must have none that a plugin could forget to import.
from typing import Any as _Any


# Before 3.8.2 all plugins share their top-level names, so everything else is inside, the imports too.
def process_scheduled_call(local: _Any, _call_time: _Any, args: dict[str, str]) -> None:
    import ast
    import builtins
    import hashlib
    import importlib.util
    import json
    import re
    import sys
    import threading
    import traceback
    from pathlib import Path
    from types import CodeType, SimpleNamespace
    from typing import Any

    job = json.loads(args["job"])

    class FaultError(Exception):
        """The plugin cannot run."""

    class LackError(FaultError):
        """The plugin cannot run until a package or another file is there."""

    # The plugin folder.

    def plugin_folder() -> Path:
        """No plugin is told where it is. The server lists each node's flags, and this node's folder has this file."""
        sql = "SELECT coalesce(arrow_cast(cli_params, 'Utf8'), '{}') AS flags FROM system.nodes"
        for row in local.query(sql):
            folder = json.loads(row["flags"]).get("plugin-dir")
            if folder and Path(folder, job["own"]).is_file():
                return Path(folder).resolve()
        raise LookupError("the server does not list its --plugin-dir")

    root = plugin_folder()
    # These stand in for what is on disk, since the same run is about to write them.
    planned = {root / key.removeprefix("planned "): text for key, text in args.items() if key.startswith("planned ")}

    def stored(path: Path) -> bytes | None:
        return path.read_bytes() if path.is_file() else None

    def source_of(path: Path) -> bytes | None:
        return planned[path].encode() if path in planned else stored(path)

    main = root / job["path"]
    if source_of(main) is None:
        main /= "__init__.py"
    package = main.parent if main.name == "__init__.py" and main.parent != root else None

    def quoted(path: Path) -> str:
        return f'"{(path.relative_to(root) if path.is_relative_to(root) else path).as_posix()}"'

    def place(path: Path, node: Any) -> str:
        return f"line {node.lineno} of {quoted(path)}"

    def parse(path: Path) -> ast.Module:
        source = source_of(path) or b""
        try:
            # Parsing alone lets some faults pass, such as a return outside a function.
            compile(source, path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            line = getattr(error, "lineno", None) or source.partition(b"\0")[0].count(b"\n") + 1
            cause = getattr(error, "msg", error)
            raise FaultError(f"line {line} of {quoted(path)} does not compile: {cause}") from None
        return ast.parse(source)

    # What a statement does, by its syntax alone.

    functions = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
    harmless_call = re.compile(
        r"(logging|re|json|math|time|datetime|timedelta|decimal|collections|typing|functools|dataclasses|warnings|uuid"
        r"|os\.path|os\.environ|os\.getenv|dataclass|print|bool|int|float|str|dict|list|set|frozenset|tuple)\b"
    )

    def parts_of(node: ast.AST) -> list[Any]:
        """The node and all within it, but for the bodies of functions, which do not run with it."""
        inner = list(ast.iter_child_nodes(node))
        if isinstance(node, functions):
            body = node.body if isinstance(node.body, list) else [node.body]
            inner = [child for child in inner if child not in body]
        return [node] + [part for child in inner for part in parts_of(child)]

    def names_bound_by(node: Any) -> list[str]:
        if isinstance(node, ast.alias):
            return [node.asname or node.name.partition(".")[0]]
        if isinstance(node, (ast.Name, ast.Attribute)) and not isinstance(node.ctx, ast.Load):
            return [part.id for part in ast.walk(node) if isinstance(part, ast.Name)]
        return [name for key in ("name", "rest") if isinstance(name := getattr(node, key, None), str)]

    def may_change_imports(node: Any) -> bool:
        """Almost any call could extend sys.path or install a package."""
        if isinstance(node, (ast.Attribute, ast.Subscript)):
            return not isinstance(node.ctx, ast.Load)
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            return package is not None
        called = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
        return isinstance(node, ast.AugAssign) or not all(harmless_call.match(ast.unparse(f)) for f in called)

    def may_bind_unseen(node: ast.AST) -> bool:
        means = ("globals", "locals", "vars", "exec", "eval", "setattr", "builtins", "__builtins__", "__getattr__")
        is_table = isinstance(node, ast.Attribute) and node.attr in ("modules", "__dict__", "__globals__", "f_globals")
        return is_table or any(getattr(node, key, None) in means for key in ("id", "name"))

    def annotations_of(node: Any) -> list[Any]:
        if isinstance(node, ast.AnnAssign):
            return [node.annotation]
        if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            return []
        given = node.args
        parameters = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
        return [parameter.annotation for parameter in parameters if parameter] + [node.returns]

    def evaluated_with(node: Any) -> list[Any]:
        """The children that are evaluated whatever their values, annotations aside. Some may be None."""
        eager = (ast.Assign, ast.Expr, ast.Call, ast.keyword, ast.Attribute, ast.Subscript, ast.BinOp, ast.UnaryOp)
        literals = (ast.Tuple, ast.List, ast.Set, ast.Dict, ast.Starred, ast.Slice, ast.JoinedStr, ast.FormattedValue)
        if isinstance(node, eager + literals):
            return list(ast.iter_child_nodes(node))
        if isinstance(node, functions):
            return [*getattr(node, "decorator_list", []), *node.args.defaults, *node.args.kw_defaults]
        if isinstance(node, ast.ClassDef):
            return [*node.decorator_list, *node.bases, *node.keywords]
        if isinstance(node, (ast.If, ast.IfExp, ast.While)):
            return [node.test]
        if isinstance(node, ast.Compare):
            return [node.left, node.comparators[0]]
        if isinstance(node, ast.BoolOp):
            return node.values[:1]
        if isinstance(node, ast.For):
            return [node.iter]
        if isinstance(node, ast.With):
            return [node.items[0].context_expr]
        return [node.value] if isinstance(node, ast.AnnAssign) else []

    def names_read_by(node: Any, annotated: bool) -> list[ast.Name]:
        """Those of the module that are read whatever their values."""
        if isinstance(node, ast.Name):
            return [node] if isinstance(node.ctx, ast.Load) else []
        children = evaluated_with(node) + (annotations_of(node) if annotated else [])
        reads = [read for child in children for read in names_read_by(child, annotated)]
        # A metaclass, which any base may bring, can give the body any name.
        if isinstance(node, ast.ClassDef) and not node.bases and not node.keywords:
            own = {name for child in node.body for part in parts_of(child) for name in names_bound_by(part)}
            inner = [read for child in node.body for read in names_read_by(child, annotated)]
            reads += [read for read in inner if read.id not in own and not read.id.startswith("__")]
        generic = {parameter.name for parameter in getattr(node, "type_params", [])}
        return [read for read in reads if read.id not in generic]

    def evaluates_annotations(tree: ast.Module) -> bool:
        futures = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
        postponed = any(alias.name == "annotations" for node in futures for alias in node.names)
        return sys.version_info < (3, 14) and not postponed

    # Modules. Each has its names, with the place and the syntax of each value, or None where that is not certain. An
    # open module may have any other name too, and one with the name "*" any but a trigger's function.

    modules: dict[str, Any] = {}
    imports = SimpleNamespace(certain=True)

    def new_module(**known: Any) -> Any:
        module = SimpleNamespace(names={}, open=True, path=None, folder=None)
        module.loading = module.standard = module.installed = False
        vars(module).update(known)
        return module

    def load(name: str, path: Path) -> Any:
        tree = parse(path)
        folder = path.parent if path.name == "__init__.py" else None
        module = new_module(name=name, path=path, folder=folder, loading=True)
        module.open = any(may_bind_unseen(node) for node in ast.walk(tree))
        module.shifting = {name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names}
        module.annotated = evaluates_annotations(tree)
        modules[name] = module
        follow(module, tree.body)
        module.names |= dict.fromkeys(module.shifting)
        module.loading = False
        return module

    def load_from(folder: Path, name: str) -> Any:
        """None if the folder has no such module."""
        path = folder / name.rpartition(".")[2]
        for file in (path / "__init__.py", path.with_name(path.name + ".py")):
            if source_of(file) is not None:
                return load(name, file)
        is_folder = path.is_dir() or any(path in file.parents for file in planned)
        return new_module() if is_folder or any(folder.glob(path.name + ".*")) else None

    def load_standard(name: str) -> Any:
        # Importing these starts something.
        if re.search(r"^(antigravity|this|idlelib|turtledemo)\b|__(main|p?hello)__", name):
            return new_module()
        try:
            module = importlib.import_module(name)
        except ImportError:
            return None
        names = dict.fromkeys(vars(module))
        return new_module(names=names, open="__getattr__" in names, standard=True)

    def load_installed(name: str) -> Any:
        """Only a package's presence is judged, since its own code may give it any module or name."""
        found = name in sys.modules or importlib.util.find_spec(name) is not None
        # Importing setuptools provides distutils.
        found = found or (name == "distutils" and "setuptools" in modules)
        return new_module(installed=True) if found else None

    def may_export(name: str, wanted: str) -> bool:
        """Tells by its files whether an installed package could give a name to one that imports all of it."""
        top = name.partition(".")[0]
        try:
            spec = importlib.util.find_spec(top)
        except ValueError:
            return True
        if spec is None or spec.origin is None:
            return True
        origin = Path(spec.origin)
        files = origin.parent.rglob("*.py") if spec.submodule_search_locations else [origin]
        pattern = re.compile(rb"%b|^\s*from (?!\.|%b\b)\S+ import \*" % (wanted.encode(), top.encode()), re.MULTILINE)
        return origin.suffix != ".py" or any(pattern.search(file.read_bytes()) for file in files)

    def find_outermost(name: str) -> Any:
        """The server has a package's parent folder first in sys.path, while it imports that."""
        beside = load_from(package.parent, name) if package and name not in sys.modules else None
        return beside or (load_standard(name) if name in sys.stdlib_module_names else load_installed(name))

    def find(name: str) -> Any:
        """The module of a full name, or None if there is none."""
        if name in modules:
            return modules[name]
        outer, _, last = name.rpartition(".")
        parent = find(outer) if outer else None
        if not outer:
            module = find_outermost(name)
        elif parent is None:
            module = None
        elif parent.path:
            module = load_from(parent.folder, name) if parent.folder else None
            module = module or (new_module() if parent.open else None)
        elif parent.standard:
            module = load_standard(name)
        else:
            module = new_module(installed=parent.installed)
        if module and parent:
            parent.names[last] = None
        if module:
            modules[name] = module
        return module

    def need(module: Any, node: ast.stmt, name: str) -> Any:
        found = find(name)
        if found is None and imports.certain:
            raise LackError(f"{place(module.path, node)} imports {name}, which the server's Python does not find")
        return found or new_module()

    def follow_import_from(module: Any, node: ast.ImportFrom) -> None:
        if node.level and package is None:
            raise FaultError(f"{place(module.path, node)} has a relative import, which works only in a plugin folder")
        start = module.name.split(".") + ["__init__"] * bool(module.folder)
        name = ".".join([*start[: -node.level], node.module or ""]).strip(".")
        source = need(module, node, name) if name else new_module()
        is_unsure = source.open or source.loading or not imports.certain
        for alias in node.names:
            if alias.name == "*" and source.installed and imports.certain:
                module.open = module.open or any(may_export(name, entry["function"]) for entry in job["entries"])
                module.names["*"] = None
                continue
            if alias.name == "*":
                module.open = module.open or is_unsure or ("__all__" in source.names and source.folder is not None)
                listed = "__all__" in source.names or is_unsure
                module.names |= dict.fromkeys(source.names) if listed else source.names
                continue
            is_there = alias.name in source.names or find(f"{name}.{alias.name}")
            if not (is_there or is_unsure or "*" in source.names):
                raise LackError(f"{place(module.path, node)} imports {alias.name} from {name}, which lacks it")
            module.names[alias.asname or alias.name] = None if is_unsure else source.names.get(alias.name)

    def truth_of(module: Any, test: ast.expr) -> bool | None:
        if isinstance(test, ast.Constant):
            return bool(test.value)
        if "__name__" in module.names or not isinstance(test, ast.Compare) or len(test.ops) > 1:
            return None
        sides = {ast.unparse(test.left), ast.unparse(test.comparators[0])}
        if sides != {"__name__", "'__main__'"} or not isinstance(test.ops[0], (ast.Eq, ast.NotEq)):
            return None
        return bool((module.name == "__main__") == isinstance(test.ops[0], ast.Eq))

    def always_raises(handler: ast.ExceptHandler) -> bool:
        return isinstance(handler.body[-1], ast.Raise)

    def check_names(module: Any, node: ast.stmt) -> None:
        known = {*module.names, *module.shifting, *dir(builtins), *globals(), "__annotations__"}
        known |= {part.target.id for part in parts_of(node) if isinstance(part, ast.NamedExpr)}
        if not imports.certain or module.open or "*" in known:
            return
        for read in names_read_by(node, module.annotated):
            # Only a module that is imported has names such as __file__.
            if read.id not in known and not (package and read.id.startswith("__")):
                raise FaultError(f"{place(module.path, read)} uses {read.id}, which is not defined there")

    def follow_other(module: Any, node: ast.stmt) -> None:
        """Follows a statement of which only a plain definition or assignment is certain."""
        value = None
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            if node.value is None:
                check_names(module, node)
                return
            value = module.names.get(node.value.id) if isinstance(node.value, ast.Name) else (module.path, node.value)
        parts = parts_of(node)
        binding = [node] if isinstance(node, ast.ClassDef) else parts
        bound = [name for part in binding for name in names_bound_by(part)]
        # A definition gets its name last, while an assignment's targets and annotation may read what it has bound.
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            check_names(module, node)
        module.names |= dict.fromkeys(bound)
        if "*" in bound:
            module.open = True
        check_names(module, node)
        imports.certain = imports.certain and not any(may_change_imports(part) for part in parts)
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) and not node.decorator_list:
            module.names[node.name] = (module.path, node)
        for target in getattr(node, "targets", [getattr(node, "target", None)]):
            if isinstance(target, ast.Name) and isinstance(node, ast.Delete):
                del module.names[target.id]
            elif isinstance(target, ast.Name):
                module.names[target.id] = value

    def follow(module: Any, statements: list[ast.stmt]) -> None:
        for node in statements:
            if isinstance(node, ast.Import):
                for alias in node.names:
                    need(module, node, alias.name)
                    module.names |= dict.fromkeys(names_bound_by(alias))
            elif isinstance(node, ast.ImportFrom):
                follow_import_from(module, node)
            elif isinstance(node, ast.If) and truth_of(module, node.test) is not None:
                follow(module, node.body if truth_of(module, node.test) else node.orelse)
            elif isinstance(node, ast.Try) and all(always_raises(handler) for handler in node.handlers):
                follow(module, node.body + node.orelse + node.finalbody)
            elif isinstance(node, ast.Raise):
                raise FaultError(f"{place(module.path, node)} always raises an exception")
            else:
                follow_other(module, node)

    # The function that the server calls.

    def takes(function: Any, count: int) -> bool:
        given = function.args
        positional = len(given.posonlyargs) + len(given.args)
        enough = given.vararg is not None or positional >= count
        return enough and positional - len(given.defaults) <= count and None not in given.kw_defaults

    def check_function(path: Path, value: Any, entry: dict[str, Any]) -> None:
        name, where = entry["function"], place(path, value)
        if isinstance(value, (ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.Set, ast.JoinedStr)):
            raise FaultError(f"{where} makes {name} something that cannot be called")
        if not isinstance(value, functions):
            return
        body: list[Any] = value.body if isinstance(value.body, list) else [value.body]
        if isinstance(value, ast.AsyncFunctionDef):
            raise FaultError(f"{where} makes {name} async, and the server does not await it")
        if any(isinstance(part, (ast.Yield, ast.YieldFrom)) for node in body for part in parts_of(node)):
            raise FaultError(f"{where} makes {name} a generator, whose body never runs")
        if not takes(value, len(entry["parameters"])):
            raise FaultError(f"{where} has parameters that do not fit the call {call_of(entry)}")
        # Each run makes the imports with which the function begins.
        owner = next(module for module in modules.values() if module.path == path)
        for node in body:
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                follow(new_module(name=owner.name, path=path, folder=owner.folder), [node])
            elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
                break

    def call_of(entry: dict[str, Any]) -> str:
        return f"{entry['function']}({', '.join(entry['parameters'])})"

    def check_entry(module: Any, entry: dict[str, Any]) -> None:
        name = entry["function"]
        if module.open:
            return
        if module.names.get(name):
            path, value = module.names[name]
            check_function(path, value, entry)
        if name in module.names:
            return
        fault = f"{quoted(main)} does not define {call_of(entry)}"
        lines = [getattr(node, "lineno", 0) for node in ast.walk(parse(main)) if name in names_bound_by(node)]
        if lines:
            fault += f" as the server loads it: line {lines[0]} does not run at the top level, or does not last"
        raise FaultError(fault)

    def check() -> None:
        """Without a trigger that uses the file, nothing tells how it is loaded, nor what is there by then."""
        if source_of(main) is None:
            return
        parse(main)
        if job["entries"]:
            importlib.invalidate_caches()
            # A plugin of one file gets the name that this one has.
            module = load(package.name if package else __name__, main)
            for entry in job["entries"]:
                check_entry(module, entry)

    # Runs.

    def codes_in(code: CodeType) -> list[CodeType]:
        return [code] + [inner for part in code.co_consts if isinstance(part, CodeType) for inner in codes_in(part)]

    def may_be_running() -> bool:
        """The server runs each plugin in a thread of this Python. Without its source, any run may be this one's."""
        source = source_of(main)
        try:
            own = source and codes_in(compile(source, "<string>", "exec", dont_inherit=True))
        except (SyntaxError, ValueError):
            own = None
        for thread, frame in sys._current_frames().items():
            called = [outer.f_code for outer, _ in traceback.walk_stack(frame)][-1]
            file = called.co_filename
            if thread == threading.get_ident() or file == threading.__file__:
                continue
            if file == "<string>":
                is_anothers = bool(own) and called not in (own or ())
            else:
                path = Path(file).resolve()
                in_folder = root in path.parents and "site-packages" not in path.parts and path.is_file()
                is_anothers = in_folder and package not in path.parents
            if not is_anothers:
                return True
        return False

    content = stored(root / job["path"])
    result = {
        "exists": (root / job["path"]).exists(),
        "digest": "" if content is None else hashlib.sha256(content).hexdigest(),
        "released": (stored(root / job["release"]) or b"").decode(errors="replace"),
        "running": job["watch"] and may_be_running(),
    }
    try:
        if job["compile"]:
            check()
    except FaultError as fault:
        result |= {"fault": str(fault), "lacking": isinstance(fault, LackError)}
    except RecursionError:
        pass  # An expression that is nested this deeply may still run.
    local.info(f"File: {json.dumps(result)}")
