package copier

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/seriesops/pulumi-influxdb/provider/internal/cli"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/transfer"
)

func runShowingProgress(ctx context.Context, request transfer.Request, stderr io.Writer) ([]transfer.Result, error) {
	clearLine := ""
	if cli.IsTerminal(stderr) {
		clearLine = cli.ClearLine
		request.Progress = &transfer.Progress{}
		defer showProgress(stderr, request)()
	}
	request.Notify = func(note string) { fmt.Fprintf(stderr, "%snote: %s\n", clearLine, cli.OneLine(note)) }
	return transfer.Run(ctx, request)
}

func showProgress(terminal io.Writer, request transfer.Request) (stop func()) {
	ticks := time.NewTicker(200 * time.Millisecond)
	stopped := make(chan struct{})
	var showing sync.WaitGroup
	showing.Go(func() {
		for {
			select {
			case <-stopped:
				fmt.Fprint(terminal, cli.ClearLine)
				return
			case <-ticks.C:
				stage, done, total, began := request.Progress.Now()
				fmt.Fprint(terminal, cli.ClearLine+progressLine(stage, request.Verify, done, total, time.Since(began)))
			}
		}
	})
	return func() {
		ticks.Stop()
		close(stopped)
		showing.Wait()
	}
}

func progressLine(stage transfer.Stage, verify bool, done, total int64, elapsed time.Duration) string {
	if stage == transfer.Surveying {
		return fmt.Sprintf("Counting: %s of %s measurements", number(done), number(total))
	}
	doing := "Copying"
	if stage == transfer.Proving {
		doing = "Verifying"
	} else if verify {
		doing = "Comparing"
	}
	// A source that is being written gives more than was counted.
	total = max(total, done)
	line := fmt.Sprintf("%s: %s of %s values", doing, number(done), number(total))
	if done == 0 || elapsed <= 0 {
		return line
	}
	speed := float64(done) / elapsed.Seconds()
	left := time.Duration(float64(total-done) / speed * float64(time.Second))
	return fmt.Sprintf("%s, %s/s, %s left", line, number(int64(speed)), left.Round(time.Second))
}
