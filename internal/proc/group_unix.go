//go:build unix

package proc

import (
	"fmt"
	"os/exec"
	"syscall"
)

// watchdogScript waits for its input to end and then kills its process group.
// Only stoprate holds the other end, so this happens even after kill -9, when
// no code of ours can run.
const watchdogScript = `trap "" HUP INT TERM; read _; kill -s KILL 0`

// startInGroup starts cmd in a new process group, led by a watchdog. A group
// of its own also keeps the terminal's Ctrl-C from reaching the child, whose
// death would otherwise be recorded as a crash.
func startInGroup(cmd *exec.Cmd) (kill func(), err error) {
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript)
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := watchdog.StdinPipe(); err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, fmt.Errorf("starting the watchdog of a child process: %w", err)
	}
	// The watchdog is reaped only here, so its group id cannot be reused before.
	group := watchdog.Process.Pid
	kill = func() {
		_ = syscall.Kill(-group, syscall.SIGKILL)
		_ = watchdog.Wait()
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}
