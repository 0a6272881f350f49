package v3_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const (
	fileKind = "v3_plugin_file"
	noColon  = "import json\n\ndef process_scheduled_call(local, time, args=None)\n    pass\n"
)

func TestABrokenPluginIsRefused(t *testing.T) {
	t.Parallel()
	s := furnished(t, testserver.PluginUploads)
	p := acctest.Connect(t, s.Server)
	s.PutPlugin("broken.py", noColon)
	broken := triggerOf("t", "broken.py", "every:1h")
	assert.Regexp(t, `plugin-broken.*line 3 of "broken.py" does not compile`, p.Create(triggerKind, broken).Err)
	assert.False(t, s.trigger("t").Exists())
	require.ErrorContains(t, p.Plan(triggerKind, nil, triggerOf("t", "noop.py", "all_tables")).Err, "does not define process_writes(")
	off := p.Create(triggerKind, acctest.With(broken, values{"disabled": true})).OK(t)
	require.ErrorContains(t, p.Plan(triggerKind, off.State, broken).Err, "line 3")

	require.ErrorContains(t, p.Plan(fileKind, nil, values{"path": "job.py", "content": noColon}).Err, "line 3")
	p.Create(fileKind, values{"path": "job.toml", "content": noColon}).OK(t)
	file := p.Create(fileKind, values{"path": "job.py", "content": plugin}).OK(t)
	job := p.Create(triggerKind, triggerOf("job", "job.py", "every:1h")).OK(t)
	for content, want := range map[string]string{noColon: "line 3", onWrites: `the trigger "job" of the database "plant"`} {
		require.ErrorContains(t, p.Apply(fileKind, file.State, values{"path": "job.py", "content": content}).Err, want)
	}
	assert.Equal(t, plugin, s.file("job.py"))

	// A preview goes by the text that the same run uploads.
	run, changed := p.Run(), triggerOf("job", "job.py", "all_tables")
	require.ErrorContains(t, p.Plan(triggerKind, job.State, changed).Err, "does not define")
	run.Plan(fileKind, file.State, values{"path": "job.py", "content": plugin + onWrites}).OK(t)
	run.Plan(triggerKind, job.State, changed).OK(t)
}

func TestATriggerIsMadeWhereNothingCanCompileItsPlugin(t *testing.T) {
	t.Parallel()
	s := furnished(t, testserver.Enterprise, "--plugin-dir-only")
	assert.Contains(t, acctest.Connect(t, s.Server).Create(triggerKind, goodTrigger).OK(t).Warnings, "was not compiled")
	assert.True(t, s.trigger("t").Exists())
}

func TestAPluginFileIsKnownByItsContent(t *testing.T) {
	t.Parallel()
	s := furnished(t, testserver.PluginUploads)
	p := acctest.Connect(t, s.Server)
	require.ErrorContains(t, p.Create(fileKind, values{"path": "noop.py", "content": "ours = 1"}).Err, "[key-taken]")
	assert.Equal(t, plugin, s.file("noop.py"))

	config := values{"path": "a.py", "content": "limit = 1"}
	made := p.Create(fileKind, config).OK(t)
	require.ErrorContains(t, p.Plan(fileKind, made.State, acctest.With(config, values{"path": "noop.py"})).Err, "[key-taken]")
	s.PutPlugin("a.py", "limit = 2")
	made = p.Apply(fileKind, p.Read(fileKind, made.State).OK(t).State, config).OK(t)
	assert.Equal(t, "limit = 1", s.file("a.py"))

	// What a deleted resource has left may be written over, once.
	p.Delete(fileKind, made.State).OK(t)
	made = p.Create(fileKind, config).OK(t)
	other := acctest.With(config, values{"content": "limit = 3"})
	require.ErrorContains(t, p.Create(fileKind, other).Err, "[key-taken]")
	p.Delete(fileKind, made.State).OK(t)
	made = p.Create(fileKind, other).OK(t)
	assert.Equal(t, "limit = 3", s.file("a.py"))

	require.NoError(t, os.Remove(filepath.Join(s.PluginDir, "a.py")))
	assert.Nil(t, p.Read(fileKind, made.State).OK(t).State)
}

func TestAMissingImportIsRefusedUnlessTheRunInstallsIt(t *testing.T) {
	t.Parallel()
	s := furnished(t, testserver.PluginUploads)
	p := acctest.Connect(t, s.Server)
	const lack = `line 1 of "job.py" imports extra_tools, which the server's Python does not find`
	p.Create(fileKind, values{"path": "job.py", "content": "import extra_tools\n" + plugin}).OK(t)
	job := triggerOf("job", "job.py", "every:1h")
	assert.Contains(t, p.Plan(triggerKind, nil, job).OK(t).Warnings, lack)
	assert.Regexp(t, lack+".*depend on the `influxdb_v3_plugin_packages`", p.Create(triggerKind, job).Err)
	assert.False(t, s.trigger("job").Exists())

	run := p.Run()
	run.Plan(packagesKind, nil, values{"packages": []string{"extra_tools"}}).OK(t)
	assert.Empty(t, run.Plan(triggerKind, nil, job).OK(t).Warnings)
}

func TestAPluginThatOutgrowsARequestIsRefusedAtPreview(t *testing.T) {
	t.Parallel()
	s := start(t, testserver.PluginUploads, "--max-http-request-size=100000")
	p := acctest.Connect(t, s.Server)
	of := func(lines int) values { return values{"path": "a.py", "content": strings.Repeat("#\n", lines)} }
	assert.Regexp(t, "limit-reached.*`content` needs a request of 103026 bytes.*--max-http-request-size=1048576",
		p.Plan(fileKind, nil, of(34_000)).Err)
	p.Create(fileKind, of(32_900)).OK(t)
	assert.Len(t, s.file("a.py"), 65_800)
}

// driver calls the inspector as the server does, once for each set of arguments on its input.
const driver = `
import json, sys, types
names = {}
exec(open("plugins/files.py").read(), names)
sys.path.append(sys.argv[1])
local = types.SimpleNamespace(info=print, query=lambda sql: [{"flags": json.dumps({"plugin-dir": "plugins"})}])
for arguments in sys.stdin:
    names["process_scheduled_call"](local, None, json.loads(arguments))
`

// The fake runs no Python, so this holds the inspector itself to its cases.
func TestTheInspectorRefusesOnlyWhatCannotRun(t *testing.T) {
	t.Parallel()
	python, err := exec.LookPath("python3")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("python3 is not on PATH")
	}
	const good = "def run(a, b, c=None): pass\n"
	lazy, err := exec.Command(python, "-c", "import sys; print(sys.version_info >= (3, 14))").Output()
	require.NoError(t, err)
	annotation := func(fault string) string {
		if strings.HasPrefix(string(lazy), "True") {
			return ""
		}
		return fault
	}
	cases := []struct {
		// A case with a helper is a folder.
		main, helper, fault string
	}{
		{main: good},
		{main: "\ufeff" + good + "exit()"},
		{main: "def run(*given): pass"},
		{main: "run = print"},
		{main: "try:\n    import json\nfinally:\n    " + good},
		{main: "import functools\n@functools.wraps(print)\ndef run(): pass"},
		{main: good, helper: "nothing imports ("},
		{main: good + "return 1", fault: `line 2 of "p.py" does not compile: 'return' outside function`},
		{main: good + "\n  x = 1", fault: "line 3 "},
		{main: good + "x = '\x00'", fault: "line 2 "},
		{main: good + "raise SystemExit", fault: `line 2 of "p.py" always raises`},
		{main: good + "here = str(__file__)", fault: `line 2 of "p.py" uses __file__`},
		{main: good + "here = str(__file__)", helper: good},
		{main: good + "x = 1 or absent\ny = lambda: absent\nfor i in [1]: pass\nprint(i, x)"},
		{main: "@retry\n" + good, fault: `line 1 of "p.py" uses retry`},
		{main: good + "@dataclass\nclass K: pass", fault: "uses dataclass"},
		{main: good + "class K(Enum): pass", fault: "uses Enum"},
		{main: good + "class K(metaclass=ABCMeta): pass", fault: "uses ABCMeta"},
		{main: good + "class K:\n    def f(self, x=LIMIT): pass", fault: "uses LIMIT"},
		{main: good + "def f(*, x, y=[LIMIT]): pass", fault: "uses LIMIT"},
		{main: good + "x: int = LIMIT", fault: "uses LIMIT"},
		{main: good + "if DEBUG: pass", fault: "uses DEBUG"},
		{main: good + "def f(x: Optional[int]): pass", fault: annotation("uses Optional")},
		{main: good + "def f() -> dict[str, Any]: pass", fault: annotation("uses Any")},
		{main: good + "x: Optional[int]", fault: annotation("uses Optional")},
		{main: good + "class K:\n    def f(self) -> K: pass", fault: annotation("uses K")},
		{main: "from __future__ import annotations\n" + good + "x: Absent = 1\ndef f(x: Absent) -> Absent: pass"},
		{main: good + "def f(x: 'Absent', y=(z := 1), w=z):\n    v: Absent = 1\nx: x = 1"},
		{main: good + "class K:\n    n = __qualname__\n    @property\n    def f(s, x=n): K\n    @f.setter\n    def f(s): pass"},
		{main: good + "from exits import Base\nclass K(Base):\n    x = given"},
		{main: good + "x = [1 if str else absent, 2 < 1 < absent, [absent for _ in ()]]"},

		{main: "import json, absent\n" + good, fault: `line 1 of "p.py" imports absent, which`},
		{main: "import logging\nlog = logging.getLogger()\nfrom absent.sub import x\n" + good, fault: "line 3 "},
		{main: "def run(a, b, c):\n    'Runs.'\n    import absent", fault: "line 3 "},
		{main: good + "try:\n    import absent\nexcept ImportError:\n    raise SystemExit", fault: "line 3 "},
		{main: good + "from collections import Mapping", fault: "imports Mapping from collections"},
		{main: good + "import xml.absent", fault: "imports xml.absent"},
		{main: good + "from . import helper", fault: "works only in a plugin folder"},
		{main: good + "import os.path, this, exits.sub\nfrom concurrent.futures import ThreadPoolExecutor"},
		{main: good + "from xml import dom\nfrom exits import anything"},
		{main: good + "try:\n    import absent\nexcept ImportError:\n    absent = None"},
		{main: good + "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import absent"},
		{main: good + "import sys\nsys.path.append('/opt/lib')\nimport absent"},
		{main: good + "from sys import path\npath += ['/opt/lib']\nimport absent"},
		{main: "def run(a, b, c):\n    if c:\n        import absent"},
		{main: good + "from . import helper\nimport absent", helper: "import site\nsite.addsitedir('/opt/lib')"},
		{main: good + "from . import helper", helper: "import absent", fault: `line 1 of "p/helper.py" imports absent`},
		{main: good + "from . import helper", helper: "\nx = (", fault: `line 2 of "p/helper.py"`},
		{main: good + "import p.helper", helper: "x = (", fault: `line 1 of "p/helper.py"`},
		{main: good + "from .absent import x", helper: good, fault: "imports p.absent"},
		{main: good + "from .helper import x", helper: good, fault: "imports x from p.helper"},
		{main: "limit = 1\nfrom .helper import run\nprint(helper)", helper: "from . import limit\n" + good},

		{main: "if __name__ == '__main__':\n    " + good, fault: "line 2 does not run"},
		{main: "if __name__ != '__main__':\n    " + good},
		{main: good + "if __name__ == '__main__':\n    import absent\n    run = None"},
		{main: good + "del run", fault: "does not define"},
		{main: "from os import *", fault: "does not define"},
		{main: "from os import *\ndef run(a): pass", fault: "line 2 "},
		{main: "from exits import *", fault: "does not define"},
		{main: "from exits import *\nprint(anything)\n" + good},
		{main: "from offers import *"},
		{main: "from .helper import *", helper: good},
		{main: "from .helper import *", helper: "x = 1", fault: "does not define"},
		{main: "from .helper import *", helper: "def run(): pass", fault: `line 1 of "p/helper.py" has parameters`},
		{main: "from .helper import job as run", helper: "def job(): pass", fault: `line 1 of "p/helper.py" has parameters`},
		{main: good + "def run(a): pass", fault: `line 2 of "p.py" has parameters`},
		{main: "def run(a): pass\n" + good},
		{main: "def run(): pass\nrun = print"},
		{main: good + "run = lambda a: 1", fault: `line 2 of "p.py" has parameters`},
		{main: "run = lambda a, b, c: 1"},
		{main: "def job(a): pass\nrun = job", fault: `line 1 of "p.py" has parameters`},
		{main: good + "run = None", fault: "cannot be called"},
		{main: "def run(a): pass\nif str:\n    " + good},
		{main: "def make():\n    global run\n    run = print\nmake()"},
		{main: "globals()['run'] = print"},
		{main: "# def run(a, b, c): pass", fault: "does not define run(a, b, c)"},
		{main: "class Job:\n    " + good, fault: "does not define"},
		{main: "\ndef run(a, b): pass", fault: `line 2 of "p.py" has parameters that do not fit`},
		{main: "def run(a, b, c, d): pass", fault: "do not fit"},
		{main: "def run(a, b, c, *, d): pass", fault: "do not fit"},
		{main: "async " + good, fault: "async"},
		{main: "def run(a, b, c):\n    if a:\n        yield b", fault: "a generator"},
		{main: "def run(a, b, c):\n    def rows():\n        yield b\n    list(rows())"},
	}
	var jobs strings.Builder
	for _, c := range cases {
		path, arguments := "p.py", values{"planned p.py": c.main}
		if c.helper != "" {
			path, arguments = "p", values{"planned p/__init__.py": c.main, "planned p/helper.py": c.helper}
		}
		job, err := json.Marshal(values{
			"own": "files.py", "release": "none", "path": path, "compile": true, "watch": false,
			"entries": []values{{"function": "run", "parameters": []string{"a", "b", "c"}}},
		})
		require.NoError(t, err)
		arguments["job"] = string(job)
		require.NoError(t, json.NewEncoder(&jobs).Encode(arguments))
	}
	installed := t.TempDir()
	for name, source := range map[string]string{"exits.py": "raise SystemExit", "offers.py": good} {
		require.NoError(t, os.WriteFile(filepath.Join(installed, name), []byte(source), 0o600))
	}
	command := exec.Command(python, "-B", "-c", driver, installed)
	command.Stdin = strings.NewReader(jobs.String())
	output, err := command.CombinedOutput()
	require.NoError(t, err, string(output))
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	require.Len(t, lines, len(cases), string(output))
	for i, c := range cases {
		var result struct{ Fault string }
		require.NoError(t, json.Unmarshal([]byte(strings.TrimPrefix(lines[i], "File: ")), &result))
		assert.Contains(t, result.Fault, c.fault, c.main)
		assert.Equal(t, c.fault == "", result.Fault == "", "%s: %s", c.main, result.Fault)
	}
}
