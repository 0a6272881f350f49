package cli

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"
)

// ClearLine lets a terminal's last line be written anew.
const ClearLine = "\r\x1b[K"

func IsTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// Printable escapes what a terminal would obey or hide, apart from line breaks.
func Printable(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if r == '\n' || strconv.IsGraphic(r) {
			shown.WriteRune(r)
		} else {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return shown.String()
}

// OneLine is Printable for a text that must not break its line.
func OneLine(text string) string { return strings.ReplaceAll(Printable(text), "\n", `\n`) }
