package copier

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/shlex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/transfer"
)

const mostPairs = 10_000

// A selection is what the arguments or a map say to copy.
type selection struct {
	pairs []transfer.Pair
	holds []transfer.Hold
}

// pairsOf has the pairs of the arguments, and then those of each map.
func pairsOf(names, maps []string, cutover time.Time) (s selection, err error) {
	if len(names)%2 != 0 {
		return s, fmt.Errorf("%q has no target: give a source and its target for each pair", names[len(names)-1])
	}
	for pair := range slices.Chunk(names, 2) {
		s.pairs = append(s.pairs, transfer.Pair{Source: pair[0], Target: pair[1]})
	}
	for _, path := range maps {
		more, err := readMapFile(path, cutover)
		if err != nil {
			return s, fmt.Errorf("--map %s: %w", path, err)
		}
		s.pairs, s.holds = append(s.pairs, more.pairs...), append(s.holds, more.holds...)
	}
	if len(s.pairs) == 0 {
		return s, errors.New("there is nothing to copy: give a source and its target, or --map")
	}
	if slices.ContainsFunc(s.pairs, func(p transfer.Pair) bool { return p.Source == "" || p.Target == "" }) {
		return s, errors.New("a source or a target is empty")
	}
	return s, nil
}

func readMapFile(path string, cutover time.Time) (selection, error) {
	file, err := os.Open(path)
	if err != nil {
		return selection{}, errors.Unwrap(err)
	}
	defer file.Close()
	return readMap(file, cutover)
}

// readMap takes a source and a target from each line, as a shell would split it.
func readMap(file io.Reader, cutover time.Time) (s selection, err error) {
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	number := 1
	for ; lines.Scan(); number++ {
		line := lines.Text()
		words, err := shlex.Split(line)
		switch {
		case strings.Contains(strings.TrimRight(line, "\r"), "\r"):
			return s, fmt.Errorf("line %d has a lone carriage return: save the file with Unix or Windows line ends", number)
		case err == nil && len(words) == 0:
			continue
		case !utf8.ValidString(line) || strings.Contains(line, "\x00"):
			return s, fmt.Errorf("line %d is not UTF-8: save the file in that encoding", number)
		case err != nil:
			return s, fmt.Errorf("line %d leaves a quote open, or ends in a backslash", number)
		case len(words) != 2 && len(words) != wordsWithHold || slices.Contains(words, ""):
			return s, fmt.Errorf("line %d is not a source and a target, but %.100q: separate them with a space, and "+
				"put a name that holds spaces in quotes", number, words[:min(len(words), 5)])
		case len(s.pairs) == mostPairs:
			return s, fmt.Errorf("it has more than %d pairs: divide them among several runs", mostPairs)
		}
		if err := s.addLine(words, cutover); err != nil {
			return s, fmt.Errorf("line %d %w", number, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return s, fmt.Errorf("line %d is longer than %d KiB", number, bufio.MaxScanTokenSize>>10)
	}
	if lines.Err() == nil && len(s.pairs) == 0 {
		return s, errors.New("it has no line with a source and a target")
	}
	return s, lines.Err()
}

// addLine lets a pair have a line for each of its holds.
func (s *selection) addLine(words []string, cutover time.Time) error {
	pair := transfer.Pair{Source: words[0], Target: words[1]}
	if len(words) != wordsWithHold {
		s.pairs = append(s.pairs, pair)
		return nil
	}
	if !slices.Contains(s.pairs, pair) {
		s.pairs = append(s.pairs, pair)
	}
	hold, err := holdOf(words, cutover)
	s.holds = append(s.holds, hold)
	return err
}
