package adb_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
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

// A Shell keeps one stream open, so each command costs one round trip.
func ExampleShell() {
	ctx := context.Background()
	device := adb.Direct("127.0.0.1:6100") // cartproof sim --listen 127.0.0.1:6100
	defer device.Close()
	shell := device.Shell()

	out, err := shell.Run(ctx, adb.Quote("pm", "path", "com.cartproof.store"))
	if exit, ok := errors.AsType[*adb.ExitError](err); ok {
		fmt.Println("not installed: exit code", exit.ExitCode)
	} else if err != nil {
		log.Print(err)
	}
	fmt.Printf("%s", out.Stdout)
}

// An error says whether a command may have run. Here nothing listens at the address.
func ExampleError() {
	unplugged, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	unplugged.Close()
	device := adb.Direct(unplugged.Addr().String())
	defer device.Close()

	_, err = device.Run(context.Background(), "input tap 100 200")
	switch {
	case errors.Is(err, adb.ErrNotSent):
		fmt.Println("safe to try again; offline:", errors.Is(err, adb.ErrOffline))
	case errors.Is(err, adb.ErrOutcomeUnknown):
		fmt.Println("it may have tapped: look before trying again")
	}
	// Output: safe to try again; offline: true
}
