package report

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// An operation that ends soon says nothing, and a long one does not flood a log.
const (
	firstLineAfter = 3 * time.Second
	betweenLines   = 5 * time.Second
)

// Progress tells the user how far a long Create, Update or Read has come. Most calls show nothing, so make one after
// every step, and let each line stand by itself. Several goroutines may call it at once.
func Progress(ctx context.Context, format string, arguments ...any) {
	r, reporting := ctx.Value(reportKey{}).(*Report)
	if !reporting || r.Show == nil {
		return
	}
	due := r.pace.take()
	if due {
		r.Show(ctx, r.word(r.Subject()), r.word(fmt.Sprintf(format, arguments...)))
	}
}

// pace spaces the lines of one operation.
type pace struct {
	mutex sync.Mutex
	next  time.Time
}

// take tells whether a line is due, and if so puts the next one off.
func (p *pace) take() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now := time.Now()
	if now.Before(p.next) {
		return false
	}
	p.next = now.Add(betweenLines)
	return true
}
