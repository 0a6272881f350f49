package copier

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/shlex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/transfer"
)

const mostPairs = 10_000

// pairsOf has the pairs of the arguments, and then those of each map.
func pairsOf(names, maps []string) (pairs []transfer.Pair, err error) {
	if len(names)%2 != 0 {
		return nil, fmt.Errorf("%q has no target: give a source and its target for each pair", names[len(names)-1])
	}
	for pair := range slices.Chunk(names, 2) {
		pairs = append(pairs, transfer.Pair{Source: pair[0], Target: pair[1]})
	}
	for _, path := range maps {
		more, err := readMapFile(path)
		if err != nil {
			return nil, fmt.Errorf("--map %s: %w", path, err)
		}
		pairs = append(pairs, more...)
	}
	if len(pairs) == 0 {
		return nil, errors.New("there is nothing to copy: give a source and its target, or --map")
	}
	if slices.ContainsFunc(pairs, func(p transfer.Pair) bool { return p.Source == "" || p.Target == "" }) {
		return nil, errors.New("a source or a target is empty")
	}
	return pairs, nil
}

func readMapFile(path string) ([]transfer.Pair, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return readMap(file)
}

// readMap takes a source and a target from each line, as a shell would split it.
func readMap(file io.Reader) (pairs []transfer.Pair, err error) {
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	number := 1
	for ; lines.Scan(); number++ {
		line := lines.Text()
		words, err := shlex.Split(line)
		switch {
		case err == nil && len(words) == 0:
			continue
		case !utf8.ValidString(line) || strings.Contains(line, "\x00"):
			return nil, fmt.Errorf("line %d is not UTF-8: save the file in that encoding", number)
		case err != nil:
			return nil, fmt.Errorf("line %d leaves a quote open, or ends in a backslash", number)
		case len(words) != 2 || slices.Contains(words, ""):
			return nil, fmt.Errorf("line %d is not a source and a target, but %.100q: part them with a space, "+
				"and put a name that holds spaces in quotes", number, words[:min(len(words), 5)])
		case len(pairs) == mostPairs:
			return nil, fmt.Errorf("it has more than %d pairs: divide them among several runs", mostPairs)
		}
		pairs = append(pairs, transfer.Pair{Source: words[0], Target: words[1]})
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d is longer than %d KiB", number, bufio.MaxScanTokenSize>>10)
	}
	if lines.Err() == nil && len(pairs) == 0 {
		return nil, errors.New("it has no pair")
	}
	return pairs, lines.Err()
}
