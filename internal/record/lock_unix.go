//go:build unix

package record

import (
	"errors"
	"os"
	"syscall"
)

// lock keeps other runs out of file until it is closed. A file system without
// locks is no reason to refuse a run.
func lock(file *os.File) error {
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return errLocked
	}
	return nil
}
