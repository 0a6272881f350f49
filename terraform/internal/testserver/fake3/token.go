package fake3

import (
	"crypto/rand"
	"crypto/sha512"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	bootstrapPath = "/api/v3/configure/token/admin"
	operatorName  = "_admin"
	everything    = "*:*:*"
	zoneless      = "2006-01-02T15:04:05.000"
)

type token struct {
	id                       int
	name, secret             string
	created, updated, expiry time.Time
	// permissions is the text that system.tokens shows, and grants holds each "type:name:action" in it.
	permissions string
	grants      []string
}

func (s *Server) token(name string) *token {
	return find(s.tokens, func(t *token) bool { return t.name == name })
}

// authorize lets a resource token do nothing but write.
func (s *Server) authorize(secret string, r request) {
	t := find(s.tokens, func(t *token) bool { return t.secret == secret })
	if t == nil || !t.expiry.IsZero() && !time.Now().Before(t.expiry) {
		refuse(http.StatusUnauthorized, "")
	}
	mayWrite := slices.Contains(t.grants, "db:*:write") || slices.Contains(t.grants, "db:"+r.URL.Query().Get("db")+":write")
	if t.permissions != everything && (r.URL.Path != "/api/v3/write_lp" || !mayWrite) {
		refuse(http.StatusForbidden, "")
	}
}

func (t *token) hash() string { return fmt.Sprintf("%x", sha512.Sum512([]byte(t.secret))) }

// issue gives the token a new secret, and shows it for the only time.
func (t *token) issue() reply {
	t.secret = "apiv3_" + rand.Text()
	body := object{"id": t.id, "name": t.name, "token": t.secret, "hash": t.hash(), "created_at": t.created.Format(zoneless) + "Z", "expiry": nil}
	if !t.expiry.IsZero() {
		body["expiry"] = t.expiry.Format(zoneless) + "Z"
	}
	return reply{http.StatusCreated, body}
}

func (s *Server) addToken(t *token, body document) reply {
	t.id, t.created = s.tokensMade, time.Now().UTC()
	if body.given("expiry_secs") {
		t.expiry = t.created.Add(time.Duration(body.number("expiry_secs", "u64", 0)) * time.Second)
	}
	if s.token(t.name) != nil {
		refuse(http.StatusConflict, "token name already exists, %s", t.name)
	}
	s.tokens = append(s.tokens, t)
	s.tokensMade++
	return t.issue()
}

func (s *Server) bootstrap(request) reply {
	return s.addToken(&token{name: operatorName, permissions: everything}, document{})
}

func (s *Server) regenerate(request) reply {
	t := present(s.token(operatorName))
	t.updated = time.Now().UTC()
	return t.issue()
}

func (s *Server) createAdminToken(r request) reply {
	return s.addToken(&token{name: r.json().text("token_name"), permissions: everything}, r.json())
}

func (s *Server) createResourceToken(r request) reply {
	t := &token{name: r.json().text("token_name")}
	var shown []string
	for _, element := range r.json().list("permissions") {
		permission := document{element}
		kind, names, actions := permission.variant("resource_type", "db", "system"), permission.texts("resource_names"), permission.texts("actions")
		for _, name := range names {
			if kind == "db" && name != "*" {
				present(s.database(name))
			}
			for _, action := range actions {
				t.grants = append(t.grants, kind+":"+name+":"+action)
			}
		}
		shown = append(shown, kind+":"+strings.Join(names, ",")+":"+strings.Join(actions, ","))
	}
	// How the real server joins them is not documented.
	t.permissions = strings.Join(shown, ", ")
	return s.addToken(t, r.json())
}

func (s *Server) deleteToken(r request) reply {
	t := present(s.token(r.parameter("token_name")))
	if t.name == operatorName {
		refuse(http.StatusMethodNotAllowed, "cannot delete operator token")
	}
	s.tokens = slices.DeleteFunc(s.tokens, func(other *token) bool { return other == t })
	return done
}

func (s *Server) tokenRows() (rows []object) {
	for _, t := range s.tokens {
		row := object{"token_id": t.id, "name": t.name, "hash": t.hash()[:9], "created_at": t.created.Format(zoneless), "permissions": t.permissions}
		if !t.expiry.IsZero() {
			row["expiry"] = t.expiry.Format(zoneless)
		}
		if !t.updated.IsZero() {
			row["updated_at"], row["updated_by_token_id"] = t.updated.Format(zoneless), 0
		}
		rows = append(rows, row)
	}
	return rows
}
