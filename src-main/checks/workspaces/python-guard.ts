/**
 * Python reads this as `sitecustomize` when it starts, however it was started. From then on a folder of the workspace on
 * `sys.path`, as the current one is for `-m` and `-c`, stands for its private copy, where links lead to no module.
 */
export const PYTHON_GUARD = `
def guard():
    import os, sys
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

    sys.path_hooks.insert(0, hook)
    sys.path_importer_cache.clear()
    here = real(os.path.dirname(__file__))
    sys.path[:] = listed("BELFRY_PYTHONPATH") + [entry for entry in sys.path if real(entry) != here]

    # The system's own module of this name still gets its turn.
    spec = machinery.PathFinder.find_spec("sitecustomize")
    if spec and spec.loader:
        from importlib.util import module_from_spec
        spec.loader.exec_module(module_from_spec(spec))


guard()
`
