// SPDX-License-Identifier: BSD-2-Clause

// Sandbox runs each Python program that is POSTed in a virtual machine of its own, with no network.
package main

import (
	"bufio"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"chaos.invalid/chaos"
)

//go:embed interpreter.py
var interpreter string

const (
	handOver = "exec 3<&0 4>&1 5>&2; echo $$ >/tmp/request; read status </tmp/status; exit $status"
	bytesMax = 1 << 20 // of a program, and of each of its outputs
)

var (
	image   = flag.String("image", "python:3.13-slim", "a stored image")
	port    = flag.Int("port", 8000, "on 127.0.0.1")
	memory  = flag.Int("memory", 128, "MiB for each request")
	timeout = flag.Int("timeout", 5, "seconds for each request")
	jobs    = flag.Int("jobs", 20, "requests at a time")
)

// A limited output fails once it is full, which gives the command SIGPIPE.
type limited struct{ text strings.Builder }

var errFull = errors.New("too much output")

func (l *limited) Write(data []byte) (int, error) {
	size, _ := l.text.Write(data[:min(len(data), bytesMax-l.text.Len())])
	if size < len(data) {
		return size, errFull
	}
	return size, nil
}

func evaluate(ctx context.Context, warm *chaos.Guest, program string) (map[string]any, error) {
	// The host powers the child off at its timeout, whatever becomes of this process.
	options := chaos.ForkOptions{NoLog: true, Settings: chaos.Settings{"timeout": *timeout}}
	children, err := warm.Fork(ctx, options, "sandbox-"+rand.Text())
	if err != nil {
		return nil, err
	}
	defer children[0].Destroy()
	var stdout, stderr limited
	cmd := children[0].Command(ctx, "sh", "-c", handOver)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(program), &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.Is(err, errFull) && !errors.As(err, new(*chaos.ExitError)) {
		return nil, err
	}
	return map[string]any{"status": cmd.Exit.Status, "cause": cmd.Exit.Cause,
		"stdout": stdout.text.String(), "stderr": stderr.text.String()}, nil
}

func handler(warm *chaos.Guest) http.HandlerFunc {
	turns := make(chan struct{}, *jobs)
	return func(w http.ResponseWriter, r *http.Request) {
		program, err := io.ReadAll(http.MaxBytesReader(w, r.Body, bytesMax))
		if err != nil {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		turns <- struct{}{}
		// A client that hangs up cancels its request.
		answer, err := evaluate(r.Context(), warm, string(program))
		<-turns
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		json.NewEncoder(w).Encode(answer)
	}
}

// listen returns once it is told to stop and has answered its requests.
func listen(stop context.Context, warm *chaos.Guest) error {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
	if err != nil {
		return err
	}
	fmt.Println("listening on", listener.Addr())
	http.Handle("POST /", handler(warm))
	server := http.Server{ReadHeaderTimeout: 30 * time.Second}
	go server.Serve(listener)
	<-stop.Done()
	return server.Shutdown(context.Background())
}

func serve(stop context.Context, host *chaos.Host) error {
	life, end := context.WithCancel(context.Background())
	defer end()
	cmd := host.Command(life, *image, "python3", "-c", interpreter)
	// With a tenant, each child shares the memory that it does not write to.
	cmd.Settings = chaos.Settings{"memory": *memory, "layer_size": 64, "vif": []chaos.Device{}, "tenant": "sandbox"}
	cmd.Stderr = os.Stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer func() { end(); cmd.Wait() }()
	if !bufio.NewScanner(stdout).Scan() {
		return errors.New("the interpreter did not start")
	}
	defer stdout.Close()
	warm, err := cmd.Guest()
	if err == nil {
		err = warm.WaitReady(stop)
	}
	if err != nil {
		return err
	}
	return listen(stop, warm)
}

func main() {
	flag.Parse()
	stop, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer release()
	host, err := chaos.Open()
	if err == nil {
		err = serve(stop, host)
	}
	if err != nil {
		log.SetFlags(0)
		log.Fatal("sandbox: ", err)
	}
}
