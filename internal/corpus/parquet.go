package corpus

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/parquet-go/parquet-go"
)

const parquetMagic = "PAR1"

// readParquet reads a table. Its rows are numbered in place of lines.
func readParquet(source io.ReaderAt, size int64, handle rowHandler) (err error) {
	// The library panics on some damaged files.
	defer func() {
		if p := recover(); p != nil {
			err = parquetError(fmt.Errorf("%v", p))
		}
	}()
	file, err := parquet.OpenFile(source, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return parquetError(err)
	}
	reader := parquet.NewGenericReader[any](file)
	defer func() { _ = reader.Close() }()

	number := 0
	for batch := make([]any, 64); ; clear(batch) {
		n, readErr := reader.Read(batch)
		for _, record := range batch[:n] {
			number++
			r, err := parquetRow(file.Schema(), record)
			if err == nil && !r.isBlank() {
				err = handle(r, number)
			}
			if err != nil {
				return atLine(number, err)
			}
		}
		switch {
		case readErr != nil && !errors.Is(readErr, io.EOF):
			return parquetError(readErr)
		case readErr != nil && int64(number) != file.NumRows():
			return parquetError(fmt.Errorf("it declares %d rows and holds %d", file.NumRows(), number))
		case readErr != nil:
			return nil
		}
	}
}

func parquetRow(schema *parquet.Schema, record any) (row, error) {
	columns, _ := record.(map[string]any)
	var r row
	size := 0
	for _, field := range schema.Fields() {
		value := parquetValue(columns[field.Name()])
		if size += len(value); size > MaxCaseBytes {
			return r, errCaseTooLarge
		}
		r.add(field.Name(), value)
	}
	return r, nil
}

// unreadable stands for a value such as an image. It is an error only if a
// field of the case is read from it.
var unreadable = jsontext.Value("\"\xff\"")

func parquetValue(value any) jsontext.Value {
	switch v := value.(type) {
	case []byte:
		value = string(v)
	case float64:
		if math.IsNaN(v) { // a data frame's empty cell
			return nil
		}
	}
	encoded, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return unreadable
	}
	return encoded
}

func parquetError(err error) error {
	return fmt.Errorf("the Parquet file is damaged or cut short; fetch or write it again (%w)", err)
}
