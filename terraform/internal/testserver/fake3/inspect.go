package fake3

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// inspect answers as the provider's plugin files.py does. Of Python it knows only that a definition has a colon, and
// that a module whose name starts with "extra" takes a package of that name. No run of its own takes any time.
func (s *Server) inspect(job gjson.Result, arguments map[string]gjson.Result) object {
	stored := func(path string) (string, bool) {
		content, err := os.ReadFile(filepath.Join(s.pluginDir, path))
		return string(content), err == nil
	}
	path := job.Get("path").Str
	_, err := os.Stat(filepath.Join(s.pluginDir, path))
	result := object{"exists": err == nil}
	result["released"], _ = stored(job.Get("release").Str)
	if content, isFile := stored(path); isFile {
		result["digest"] = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	}
	for _, main := range []string{path, path + "/__init__.py"} {
		source, found := stored(main)
		if planned, isPlanned := arguments["planned "+main]; isPlanned {
			source, found = planned.Str, true
		}
		if found && job.Get("compile").Bool() {
			entries := job.Get("entries").Array()
			result["fault"] = faultIn(main, source, entries)
			if lack := s.lackOf(main, source); lack != "" && len(entries) > 0 {
				result["fault"], result["lacking"] = lack, true
			}
		}
	}
	return result
}

func (s *Server) lackOf(path, source string) string {
	for i, line := range strings.Split(source, "\n") {
		module, imports := strings.CutPrefix(line, "import ")
		if _, err := os.Stat(s.packageFile(module)); imports && strings.HasPrefix(module, "extra") && err != nil {
			return fmt.Sprintf("line %d of %q imports %s, which the server's Python does not find", i+1, path, module)
		}
	}
	return ""
}

func faultIn(path, source string, entries []gjson.Result) string {
	for i, line := range strings.Split(source, "\n") {
		if strings.HasPrefix(line, "def ") && strings.HasSuffix(line, ")") && !strings.Contains(line, ":") {
			return fmt.Sprintf("line %d of %q does not compile: expected ':'", i+1, path)
		}
	}
	for _, entry := range entries {
		if function := entry.Get("function").Str; !strings.Contains(source, "def "+function+"(") {
			return fmt.Sprintf("%q does not define %s(…)", path, function)
		}
	}
	return ""
}
