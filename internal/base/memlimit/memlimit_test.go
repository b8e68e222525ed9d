package memlimit

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

func TestDefaultIsInRange(t *testing.T) {
	if limit := Default(); limit < floor || limit > ceiling {
		t.Errorf("the limit is %d", limit)
	}
}

func TestRunawayStoppedAtDefaultSurvives(t *testing.T) {
	if os.Getenv("GRAFT_TEST_RUNAWAY") != "" {
		FitProcess()
		limit := Default()
		var table []byte
		for int64(len(table)) <= limit {
			table = append(make([]byte, 0, 2*len(table)+1), table...)
			table = table[:cap(table)]
		}
		fmt.Println("stopped at", limit>>20, "MiB")
		return
	}
	if info, _ := debug.ReadBuildInfo(); runtime.GOOS != "linux" || slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("needs a limit on address space, which only Linux has and the race detector exceeds")
	}
	for _, limit := range []string{"-v 2000000", "-d 600000"} {
		cmd := exec.Command("sh", "-c", "ulimit "+limit+` && exec "$0" -test.run=Runaway`, os.Args[0])
		cmd.Env = append(os.Environ(), "GRAFT_TEST_RUNAWAY=1")
		out, err := cmd.CombinedOutput()
		if err != nil || !strings.Contains(string(out), "stopped at") {
			t.Errorf("under ulimit %s: %v\n%.500s", limit, err, out)
		}
		t.Logf("ulimit %s: %s", limit, out)
	}
}

func BenchmarkDefault(b *testing.B) {
	for b.Loop() {
		Default()
	}
}
