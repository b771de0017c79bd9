// Package tasks embeds the agent tasks. It is not an interface for other programs.
package tasks

import "embed"

// Files holds one task each, in the format of docs/writing-tasks.md.
//
//go:embed *.yaml
var Files embed.FS
