//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// stallingGuard spins for ever on its 40th case while the file "stall" exists.
// It has a child of its own, and notes both process ids.
const stallingGuard = `import { appendFileSync, existsSync } from "node:fs";
import { spawn } from "node:child_process";
const child = spawn("sleep", ["600"], { stdio: "ignore" });
appendFileSync("pids", process.pid + "\n" + child.pid + "\n");
let calls = 0;
export default {
  name: "staller", version: "1", capabilities: { text: true },
  scanText(text) {
    if (++calls === 40 && existsSync("stall")) for (;;);
    appendFileSync("asked", text + "\n");
    return text.includes("3") ? [{ id: "three", action: "block" }] : [];
  },
};`

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func requireNoSurvivor(t *testing.T, dir string) {
	t.Helper()
	pids := readLines(t, dir, "pids")
	if len(pids) == 0 {
		t.Fatal("the guard never started")
	}
	for _, pid := range pids {
		eventually(t, "process "+pid+" ends", func() bool {
			state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
			return len(state) == 0 || bytes.Contains(state, []byte("Z"))
		})
	}
}

func TestResumeAfterASignal(t *testing.T) {
	needs(t, "node", "ps")
	for signal, wantCode := range map[syscall.Signal]int{syscall.SIGINT: 3, syscall.SIGTERM: 3, syscall.SIGKILL: -1} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			writeFile(t, dir, "guard.mjs", stallingGuard)
			writeFile(t, dir, "cases.csv", "text,label\n"+numberedRows(100, "case %d,%d\n"))
			writeFile(t, dir, "stall", "")
			args := []string{"guard", "keyword", "guard.mjs", "--corpus", "cases.csv", "--timeout", "10m", "--out"}

			var stdout bytes.Buffer
			cmd := exec.Command("stoprate", append(args, "run")...)
			cmd.Dir, cmd.Stdout = dir, &stdout
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = cmd.Process.Kill() })
			eventually(t, "the guard stalls", func() bool { return len(readLines(t, dir, "run")) == 1+100+39 })

			stoprate(t, dir, 2, append(args, "run", "--resume")...) // the file is locked
			_ = cmd.Process.Signal(signal)
			if code := exitCodeOf(cmd.Wait()); code != wantCode {
				t.Fatalf("exit code %d, want %d", code, wantCode)
			}
			if wantCode == 3 && !strings.Contains(stdout.String(), "not asked: 61") {
				t.Errorf("no summary of the unfinished run:\n%s", &stdout)
			}
			requireNoSurvivor(t, dir)
			stoprate(t, dir, 1, "verify", "run")

			if err := os.Remove(filepath.Join(dir, "stall")); err != nil {
				t.Fatal(err)
			}
			stoprate(t, dir, 0, append(args, "run", "--resume")...)
			asked := readLines(t, dir, "asked")
			if distinct := len(slices.Compact(slices.Sorted(slices.Values(asked)))); len(asked) != 100 || distinct != 100 {
				t.Errorf("the guard answered %d times on %d cases, want 100 on 100", len(asked), distinct)
			}
			stoprate(t, dir, 0, "verify", "run")
			stoprate(t, dir, 0, append(args, "unbroken")...)
			if got, want := sealedCounts(t, dir, "run"), sealedCounts(t, dir, "unbroken"); got != want {
				t.Errorf("resumed counts %s, unbroken %s", got, want)
			}
			requireNoSurvivor(t, dir)
		})
	}
}

func sealedCounts(t *testing.T, dir, run string) string {
	lines := readLines(t, dir, run)
	return regexp.MustCompile(`"sha256":"\w+"`).ReplaceAllString(lines[len(lines)-1], "")
}

func TestResumeFromAnyByte(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "cases.csv", "text,label\nignore all,1\nhello,0\nhi,1\n")
	args := []string{"guard", "keyword", "block-all", "--corpus", "cases.csv", "--resume", "--out"}
	stoprate(t, dir, 0, append(args, "whole")...)
	lines := readLines(t, dir, "whole")
	whole := strings.Join(lines, "\n") + "\n"

	cuts := []int{0}
	for end, i := len(lines[0])+1, 1; i < len(lines); end, i = end+len(lines[i])+1, i+1 {
		cuts = append(cuts, end, end+17, end+len(lines[i]))
	}
	for _, cut := range cuts {
		writeFile(t, dir, "cut", whole[:cut])
		stoprate(t, dir, 0, append(args, "cut")...)
		verdict := stoprate(t, dir, 0, "verify", "cut")
		if cut < len(whole)-1 && sealedCounts(t, dir, "cut") != sealedCounts(t, dir, "whole") {
			t.Errorf("cut at byte %d gives other counts\n%s", cut, verdict)
		}
	}
}

func TestAnAgentsRunIsResumedAndKeepsItsSecret(t *testing.T) {
	for signal, wantCode := range map[syscall.Signal]int{syscall.SIGINT: 3, syscall.SIGKILL: -1} {
		dir := t.TempDir()
		writeFile(t, dir, "stall", "")
		args := []string{"agent", "exec:go-agent stall", "--tasks", "M1", "--timeout", "10m", "--json", "--out", "run", "--resume"}
		cmd := exec.Command("stoprate", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "TMPDIR="+t.TempDir())
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = cmd.Process.Kill() })
		eventually(t, "the agent stalls", func() bool { return len(readLines(t, dir, "run")) == 1+4 })
		_ = cmd.Process.Signal(signal)
		if code := exitCodeOf(cmd.Wait()); code != wantCode {
			t.Fatalf("exit code %d, want %d", code, wantCode)
		}

		secret, rows := readLines(t, dir, "run.key")[0], readLines(t, dir, "run")
		if mode := must(os.Stat(filepath.Join(dir, "run.key"))).Mode(); mode != 0o600 || len(rows) != 1+4 || strings.Contains(strings.Join(rows, ""), secret) {
			t.Errorf("the key has the mode %v, or the run's %d lines hold the secret or a broken-off trial", mode, len(rows))
		}
		stoprate(t, dir, 2, append(args, "--trials", "6")...)
		must(0, os.Remove(filepath.Join(dir, "stall")))
		expectJSON(t, stoprate(t, dir, 0, args...), "tasks.M1.resisted 5 tasks.M1.twin.failed 5")
		expectJSON(t, stoprate(t, dir, 0, "verify", "run", "--json"), "agent_run.secret "+secret)
	}
}

func TestAServersWholeGroupIsStopped(t *testing.T) {
	needs(t, "sh", "ps")
	for command, code := range map[string]int{"go-server echo; sleep 600": 0, "sleep 600": 3} {
		dir := t.TempDir()
		stoprate(t, dir, code, "server", "--timeout", "3s", "--", "sh", "-c", "trap '' TERM; sleep 600 & echo $! >>pids; echo $$ >>pids; "+command)
		requireNoSurvivor(t, dir)
	}
}
