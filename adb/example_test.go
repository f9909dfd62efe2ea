package adb_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/cartproof/cartproof/adb"
)

func Example() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	client, err := adb.FromEnv()
	if err != nil {
		log.Fatal(err)
	}
	device, err := client.Pick(ctx, "")
	if err != nil {
		log.Fatal(err)
	}
	defer device.Close()
	if err := device.WaitForBoot(ctx); err != nil {
		log.Fatal(err)
	}
	png, err := adb.Screenshot(ctx, device)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("screen.png", png, 0o644); err != nil {
		log.Fatal(err)
	}
}

func ExampleClient_Track() {
	client, err := adb.FromEnv()
	if err != nil {
		log.Fatal(err)
	}
	for devices, err := range client.Track(context.Background()) {
		if err != nil {
			log.Fatal(err)
		}
		for _, d := range devices {
			fmt.Println(d.Serial, d.State)
		}
	}
}

func ExampleQuote() {
	fmt.Println(adb.Quote("input", "text", "it's $5; really"))
	// Output: input text 'it'\''s $5; really'
}

func ExampleShell() {
	ctx := context.Background()
	addr, stop := startExamplePhone()
	defer stop()

	device := adb.Direct(addr)
	defer device.Close()
	shell := device.Shell()

	out, _ := shell.Run(ctx, adb.Quote("echo", "$HOME & more"))
	fmt.Print(string(out.Stdout))

	_, err := shell.Run(ctx, "echo no such app >&2; exit 3")
	if exit, ok := errors.AsType[*adb.ExitError](err); ok {
		fmt.Println(exit.ExitCode, "means", err)
	}
	fmt.Println("streams opened:", device.Stats().Streams)
	// Output:
	// $HOME & more
	// 3 means exit status 3: no such app
	// streams opened: 1
}

func ExampleError() {
	addr, unplug := startExamplePhone()
	unplug()
	device := adb.Direct(addr)
	defer device.Close()

	_, err := device.Run(context.Background(), "input tap 100 200")
	switch {
	case errors.Is(err, adb.ErrNotSent):
		fmt.Println("safe to try again; offline:", errors.Is(err, adb.ErrOffline))
	case errors.Is(err, adb.ErrOutcomeUnknown):
		fmt.Println("it may have tapped: look before trying again")
	}
	// Output: safe to try again; offline: true
}
