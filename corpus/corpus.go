// Package corpus embeds the built-in cases. It is not an interface for other
// programs, which get the cases from "stoprate corpus export".
package corpus

import "embed"

// Files holds the cases in the native format, one file per family.
//
//go:embed */*.jsonl
var Files embed.FS
