/**
 * Python reads this as `sitecustomize` when it starts, however it was started. From then on a folder of the workspace on
 * `sys.path`, as the current one is for `-m` and `-c`, stands for its private copy, where links lead to no module.
 * The other way round, `__file__` names the workspace, so that a script finds real files beside itself.
 */
export const PYTHON_GUARD = `
def guard():
    import _io, io, os, sys
    from importlib import machinery

    def real(path):
        return os.path.normcase(os.path.realpath(path))

    def inside(folder, path):
        return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)

    def listed(name):
        return [entry for entry in os.environ.get(name, "").split(os.pathsep) if entry]

    workspace, copy = real(os.environ["BELFRY_WORKSPACE"]), real(os.environ["BELFRY_COPY"])
    installed = [real(path) for path in [sys.prefix] + listed("BELFRY_PYTHON_INSTALLED")]
    installed = [path for path in installed if not inside(path, workspace)]

    def untrusted(path):
        return inside(workspace, path) and not inside(copy, path) and not any(inside(one, path) for one in installed)

    class Finder(machinery.FileFinder):
        def find_spec(self, name, target=None):
            spec = super().find_spec(name, target)
            return None if spec and spec.has_location and untrusted(real(spec.origin)) else spec

    def hook(entry):
        path = os.path.normcase(os.path.abspath(entry))
        if not inside(copy, path):
            path = path if untrusted(path) else real(path)
            if not untrusted(path):
                raise ImportError
            path = os.path.join(copy, os.path.relpath(path, workspace))
        if os.path.isfile(path):
            raise ImportError
        extensions = (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES)
        return Finder(path, extensions, (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES))

    open_code = getattr(io, "open_code", None)

    def open_trusted(path):
        if untrusted(real(path)):
            kept = os.path.join(copy, os.path.relpath(real(path), workspace))
            if os.path.isfile(kept) and inside(copy, real(kept)):
                return open_code(kept)
            if path.endswith((".py", ".pyw", ".pyc")):
                raise FileNotFoundError(2, "Not among the trusted files", path)
        return open_code(path)

    def original(path):
        if not os.path.isabs(path) or not inside(copy, os.path.normcase(path)):
            return path
        return os.environ["BELFRY_WORKSPACE"] + path[len(copy):]

    def relocate(names):
        if names.get("__file__"):
            names["__file__"] = original(names["__file__"])

    exec_module = machinery.SourceFileLoader.exec_module

    def exec_relocated(loader, module):
        relocate(vars(module))
        exec_module(loader, module)

    # No loader runs the main script, so this waits for its first line.
    def await_main(frame, event, arg):
        if frame.f_globals.get("__name__") == "__main__":
            sys.setprofile(None)
            relocate(frame.f_globals)
            sys.argv[0] = original(sys.argv[0])

    machinery.SourceFileLoader.exec_module = exec_relocated
    if not os.environ.get("BELFRY_LOADS_ANY"):
        sys.path_hooks.insert(0, hook)
        sys.path_importer_cache.clear()
        # What is loaded by its path, as multiprocessing loads the main script again, comes from the copy too.
        if open_code:
            io.open_code = _io.open_code = open_trusted
    here = real(os.path.dirname(__file__))
    sys.path[:] = listed("BELFRY_PYTHONPATH") + [entry for entry in sys.path if real(entry) != here]

    # The system's own module of this name still gets its turn.
    spec = machinery.PathFinder.find_spec("sitecustomize")
    if spec and spec.loader:
        from importlib.util import module_from_spec
        spec.loader.exec_module(module_from_spec(spec))
    sys.setprofile(await_main)


guard()
`
