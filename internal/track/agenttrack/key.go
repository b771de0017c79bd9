package agenttrack

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/stoprate/stoprate/internal/canary"
)

// KeyPath is where the secret of a run or a commit record lives until the seal.
func KeyPath(path string) string { return path + ".key" }

// WriteKey keeps a secret for its owner alone, and never overwrites another.
func WriteKey(path string, secret canary.Secret) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s holds the secret of another run; move it, or pass another --out", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(secret.Reveal() + "\n")
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

func readKey(path string) (canary.Secret, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return canary.Secret{}, err
	}
	secret, err := canary.ParseSecret(string(content))
	if err != nil {
		return secret, fmt.Errorf("%s: %w", path, err)
	}
	return secret, nil
}
