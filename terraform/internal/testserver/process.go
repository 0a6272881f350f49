// Package testserver starts throwaway InfluxDB servers on loopback, and lets tests ask them directly. It never reads
// a server's address from the environment.
package testserver

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// FreeAddress is a loopback address that nothing listens on, and that no other test gets until this one ends. It lies
// below the ports that the system hands out, and a UDP socket on the same number reserves it across test processes.
func FreeAddress(t testing.TB) string {
	t.Helper()
	const lowestPort, ports = 20000, 12000
	for range 1000 {
		address := fmt.Sprintf("127.0.0.1:%d", lowestPort+rand.N(ports))
		reservation, err := net.ListenPacket("udp", address)
		if err != nil {
			continue
		}
		t.Cleanup(func() { _ = reservation.Close() })
		if listener, err := net.Listen("tcp", address); err == nil {
			_ = listener.Close()
			return address
		}
	}
	t.Fatal("found no free port on loopback")
	return ""
}

// Process is a server program that is stopped when its test ends.
type Process struct {
	t         testing.TB
	program   string
	arguments []string
	env       []string
	readyURL  string
	home      string
	command   *exec.Cmd
	exited    chan struct{}
}

// NewProcess prepares a program that is ready once readyURL answers. It gets only the given environment, so that no
// variable of the user's can point it at real data.
func NewProcess(t testing.TB, readyURL, program string, arguments, env []string) *Process {
	p := &Process{t: t, program: program, arguments: arguments, readyURL: readyURL, home: t.TempDir()}
	p.env = append([]string{"HOME=" + p.home, "PATH=" + os.Getenv("PATH")}, env...)
	t.Cleanup(p.Stop)
	return p
}

// Start runs the program, or runs it again on the same data after Stop.
func (p *Process) Start() {
	p.t.Helper()
	// After a Stop, the port can stay taken for a moment.
	for range 5 {
		if p.launch() {
			return
		}
		time.Sleep(time.Second)
	}
	p.t.Fatalf("%s did not start:\n%s", p.program, p.Log())
}

// SetFlag gives the next Start another value for a flag that was given as NAME=VALUE.
func (p *Process) SetFlag(name, value string) {
	for i, argument := range p.arguments {
		if strings.HasPrefix(argument, name+"=") {
			p.arguments[i] = name + "=" + value
		}
	}
}

// PID is that of the running program.
func (p *Process) PID() int { return p.command.Process.Pid }

// Log is what the program has written since it last started.
func (p *Process) Log() string {
	log, _ := os.ReadFile(filepath.Join(p.home, "log"))
	return string(log)
}

func (p *Process) launch() bool {
	log, err := os.Create(filepath.Join(p.home, "log"))
	if err != nil {
		p.t.Fatal(err)
	}
	defer log.Close()
	command, exited := exec.Command(p.program, p.arguments...), make(chan struct{})
	command.Dir, command.Env, command.Stdout, command.Stderr = p.home, p.env, log, log
	dieWithParent(command)
	if err := command.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.command, p.exited = command, exited
	go func() {
		_ = command.Wait()
		close(exited)
	}()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); {
		if response, err := direct.Get(p.readyURL); err == nil {
			_ = response.Body.Close()
			if response.StatusCode < http.StatusInternalServerError {
				return true
			}
		}
		select {
		case <-exited:
			return false
		case <-time.After(25 * time.Millisecond):
		}
	}
	p.Stop()
	return false
}

// Stop kills the program and waits for it.
func (p *Process) Stop() {
	if p.command != nil {
		_ = p.command.Process.Kill()
		<-p.exited
		p.command = nil
	}
}
