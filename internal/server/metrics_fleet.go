package server

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/cartproof/cartproof/internal/server/fleet"
)

// Watch adds the gauges that are read from a fleet at each scrape.
func (m *Metrics) Watch(f *fleet.Fleet, hasRoom func() bool) {
	gauge := func(name, help string, labels prometheus.Labels, read func() int) {
		options := prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help, ConstLabels: labels}
		m.registry.MustRegister(prometheus.NewGaugeFunc(options, func() float64 { return float64(read()) }))
	}
	for _, state := range fleet.States() {
		gauge("devices", "Phones and browsers, by state.", prometheus.Labels{"state": string(state)}, func() (n int) {
			for _, device := range f.Devices() {
				if device.State == state {
					n++
				}
			}
			return n
		})
	}
	gauge("queue_length", "Resets that are waiting for devices.", nil, f.Waiting)
	gauge("disk_full", "1 while new episodes are refused for lack of room.", nil, func() int {
		if hasRoom() {
			return 0
		}
		return 1
	})
}
