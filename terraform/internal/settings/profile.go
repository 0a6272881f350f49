package settings

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// cliProfile is one entry of the influx CLI's configs file.
type cliProfile struct {
	URL   string `toml:"url"`
	Token string `toml:"token"`
	Org   string `toml:"org"`
	// Cookie is "username:password" in base64.
	Cookie string `toml:"cookie"`
}

// resolveProfile ignores the environment's servers and credentials, which may belong to another profile.
func resolveProfile(name string, in Input, getenv func(string) string) (*url.URL, Credentials, error) {
	profile, err := loadProfile(name, getenv)
	if err != nil {
		return nil, Credentials{}, fmt.Errorf("`profile`: %w", err)
	}
	server, err := ParseURL(profile.URL)
	if err != nil {
		return nil, Credentials{}, fmt.Errorf("`profile` %q: %w", name, err)
	}
	if firstGiven(in.URL) != "" && !SameServer(in.URL, server) {
		return nil, Credentials{}, fmt.Errorf(
			"`profile` %q is for %s, but `url` names another server: remove one of the two",
			name,
			server,
		)
	}
	if firstGiven(in.Token, in.Username, in.Password) == "" {
		in.Token = profile.Token
		if login, err := base64.StdEncoding.DecodeString(profile.Cookie); err == nil && profile.Token == "" {
			in.Username, in.Password, _ = strings.Cut(string(login), ":")
		}
	}
	credentials, err := newCredentials(in.Token, in.Username, in.Password)
	return server, credentials, err
}

func loadProfile(name string, getenv func(string) string) (cliProfile, error) {
	file := firstGiven(getenv("INFLUX_CONFIGS_PATH"))
	if file == "" {
		file = filepath.Join(firstGiven(getenv("HOME"), getenv("USERPROFILE")), ".influxdbv2", "configs")
	}
	text, err := os.ReadFile(file) // The user names the file.
	if err != nil {
		return cliProfile{}, fmt.Errorf("%w; create it with the influx CLI's config command, or set INFLUX_CONFIGS_PATH", err)
	}
	var profiles map[string]cliProfile
	if err := toml.Unmarshal(text, &profiles); err != nil {
		// The parser's own message can quote a token.
		if syntax, ok := errors.AsType[toml.ParseError](err); ok {
			return cliProfile{}, fmt.Errorf("%s is not valid TOML at line %d", file, syntax.Position.Line)
		}
		return cliProfile{}, fmt.Errorf("%s is not a configs file of the influx CLI", file)
	}
	profile, found := profiles[name]
	if !found {
		return profile, fmt.Errorf("%s has no entry %q; it has %q", file, name, slices.Sorted(maps.Keys(profiles)))
	}
	return profile, nil
}
