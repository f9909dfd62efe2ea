package server

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server/fleet"
)

const namespace = "cartproof"

// Metrics counts what a server does, for Prometheus. Every series that can be foreseen
// starts at zero, so that its first rise shows in a rate. No label holds an episode's or
// a task's id. It is safe for concurrent use.
type Metrics struct {
	registry *prometheus.Registry
	// A team's own backend chooses these names, and might make one for each task.
	verifiers, kinds, codes boundedLabel

	results, deviceChecks, failedReads          *prometheus.CounterVec
	outcomes, rewards, failures, faults, groups *prometheus.CounterVec
	assisted                                    *prometheus.CounterVec
	snapshotBytes, snapshotRetries, expired     prometheus.Counter
	phases                                      *prometheus.HistogramVec
	steps, resets, settles, waits               prometheus.Histogram
}

// NewMetrics makes the metrics, with series for the task kinds and failure codes that
// the backend is known to have. A kind is also its verifier's id.
func NewMetrics(kinds []tasks.Kind, failureCodes []string) *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(m.registry)
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}, labels)
	}
	seconds := func(name, help string) prometheus.HistogramOpts {
		// From a simulated phone's millisecond to a real one's deadline.
		return prometheus.HistogramOpts{Namespace: namespace, Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.0005, 2, 19)}
	}
	m.results = counters("verifier_results_total", "Result rows, of resets and steps.", "verifier_id", "status")
	m.deviceChecks = counters("device_checks_total", "Rows of VALID_UI and NO_CRASH, by device.", "device", "verifier_id", "status")
	m.failedReads = counters("failed_reads_total", "Reads of a tree, a database or a log that failed, whether or not a later one worked.", "device")
	m.outcomes = counters("outcomes_total", "Episodes with a reward, by family or tier.", "kind", "outcome")
	m.rewards = counters("rewards_total", "Episodes with a reward, by terminal reward.", "reward")
	m.failures = counters("failure_codes_total", "Episodes with reward -1, by cause.", "code")
	m.assisted = counters("assisted_total", "Episodes with a reward and a prefix or a hint, which outcomes, rewards and failure codes leave out.", "assistance", "outcome")
	m.faults = counters("faults_total", "Void episodes.", "code", "device")
	m.groups = counters("groups_total", "Groups that have ended: their rewards are equal, varied, or too few to tell.", "rewards")
	m.snapshotBytes = counters("snapshot_bytes_total", "Bytes fetched for snapshots of databases.").WithLabelValues()
	m.snapshotRetries = counters("snapshot_retries_total", "Copies of a database that were rejected and made again.").WithLabelValues()
	m.expired = counters("leases_expired_total", "Episodes whose trainer stopped calling.").WithLabelValues()
	m.phases = with.NewHistogramVec(seconds("step_phase_seconds", "Time of each phase of a step."), []string{"phase"})
	m.steps = with.NewHistogram(seconds("step_seconds", "Time of a step, from its action to its observation."))
	m.resets = with.NewHistogram(seconds("reset_seconds", "Time of a reset."))
	m.settles = with.NewHistogram(seconds("settle_seconds", "Time until both witnesses could be judged, in steps and resets."))
	m.waits = with.NewHistogram(seconds("queue_wait_seconds", "Time that a reset waited for its devices."))
	m.startAtZero(kinds, failureCodes)
	return m
}

func (m *Metrics) startAtZero(kinds []tasks.Kind, failureCodes []string) {
	for _, status := range []hybrid.Status{hybrid.Pass, hybrid.Fail} {
		for _, verifier := range []string{hybrid.ValidUI, hybrid.NoCrash, hybrid.RoomDeviceDB} {
			m.results.WithLabelValues(m.verifiers.value(verifier), string(status))
		}
	}
	for _, kind := range kinds {
		for _, status := range []hybrid.Status{hybrid.Pass, hybrid.Fail, hybrid.InProgress} {
			m.results.WithLabelValues(m.verifiers.value(string(kind)), string(status))
		}
		for _, outcome := range hybrid.Outcomes() {
			m.outcomes.WithLabelValues(m.kinds.value(string(kind)), string(outcome))
		}
	}
	for _, code := range append([]string{hybrid.DBAssertionFailed}, failureCodes...) {
		m.failures.WithLabelValues(m.codes.value(code))
	}
	for vector, values := range map[*prometheus.CounterVec][]string{m.rewards: {"1", "0", "-1"}, m.groups: {"equal", "varied", "too_few"}} {
		for _, value := range values {
			vector.WithLabelValues(value)
		}
	}
	for _, assistance := range trajectory.Assistances() {
		for _, outcome := range hybrid.Outcomes() {
			m.assisted.WithLabelValues(string(assistance), string(outcome))
		}
	}
	for _, phase := range []string{"turn", "act", "settle", "screenshot"} {
		m.phases.WithLabelValues(phase)
	}
}

// AddDevice starts a device's series.
func (m *Metrics) AddDevice(name string) {
	m.failedReads.WithLabelValues(name)
	for _, verifier := range []string{hybrid.ValidUI, hybrid.NoCrash} {
		m.deviceChecks.WithLabelValues(name, verifier, string(hybrid.Pass))
		m.deviceChecks.WithLabelValues(name, verifier, string(hybrid.Fail))
	}
	for _, code := range fault.Codes() {
		m.faults.WithLabelValues(string(code), name)
	}
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Listen counts an event.
func (m *Metrics) Listen(event rollout.Event) {
	meta := event.Episode
	switch event.Type {
	case rollout.EventStart, rollout.EventStep:
		m.countStep(meta.Device, event.Step)
	case rollout.EventEnd:
		if assistance := meta.Assistance(); assistance != "" {
			m.assisted.WithLabelValues(string(assistance), string(*meta.Outcome)).Inc()
			return
		}
		m.outcomes.WithLabelValues(m.kinds.value(meta.Kind()), string(*meta.Outcome)).Inc()
		m.rewards.WithLabelValues(strconv.Itoa(int(*meta.TerminalReward))).Inc()
		if meta.FailureCode != nil {
			m.failures.WithLabelValues(m.codes.value(*meta.FailureCode)).Inc()
		}
	case rollout.EventFault:
		m.faults.WithLabelValues(string(meta.Fault.Code), meta.Device).Inc()
		if meta.Fault.Code == fault.LeaseExpired {
			m.expired.Inc()
		}
	}
}

func (m *Metrics) countStep(device string, step *trajectory.Step) {
	for _, row := range step.Verifiers {
		if slices.Contains([]hybrid.Status{hybrid.Pass, hybrid.Fail, hybrid.InProgress}, row.Status) {
			m.results.WithLabelValues(m.verifiers.value(row.VerifierID), string(row.Status)).Inc()
		}
		if row.Type == hybrid.TypeAlwaysOn && hybrid.IsBuiltIn(row.VerifierID) {
			m.deviceChecks.WithLabelValues(device, row.VerifierID, string(row.Status)).Inc()
		}
	}
	m.failedReads.WithLabelValues(device).Add(float64(step.Cost.FailedReads))
	m.snapshotBytes.Add(float64(step.Cost.SnapshotBytes))
	m.snapshotRetries.Add(float64(step.Cost.SnapshotRetries))

	took := step.Seconds
	if took.Settle > 0 {
		m.settles.Observe(took.Settle)
	}
	total := took.Turn + took.Act + took.Settle + took.Screenshot
	if step.Number == 0 {
		m.resets.Observe(total)
		return
	}
	m.steps.Observe(total)
	for phase, seconds := range map[string]float64{"turn": took.Turn, "act": took.Act, "settle": took.Settle, "screenshot": took.Screenshot} {
		// A phase that a step did not have would only pull its quantiles down.
		if seconds > 0 {
			m.phases.WithLabelValues(phase).Observe(seconds)
		}
	}
}

// Waited records a reset's time in the queue.
func (m *Metrics) Waited(d time.Duration) { m.waits.Observe(d.Seconds()) }

// GroupEnded counts a group. One whose rewards are all equal gives no gradient.
func (m *Metrics) GroupEnded(episodes []trajectory.Metadata) {
	var rewards []float64
	for _, meta := range episodes {
		if meta.TerminalReward != nil {
			rewards = append(rewards, *meta.TerminalReward)
		}
	}
	switch {
	case len(rewards) < 2:
		m.groups.WithLabelValues("too_few").Inc()
	case slices.Min(rewards) == slices.Max(rewards):
		m.groups.WithLabelValues("equal").Inc()
	default:
		m.groups.WithLabelValues("varied").Inc()
	}
}

// Watch adds the gauges that are read from a fleet at each scrape.
func (m *Metrics) Watch(f *fleet.Fleet, hasRoom func() bool) {
	gauge := func(name, help string, labels prometheus.Labels, read func() int) {
		options := prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help, ConstLabels: labels}
		m.registry.MustRegister(prometheus.NewGaugeFunc(options, func() float64 { return float64(read()) }))
	}
	for _, state := range []fleet.State{fleet.Idle, fleet.Leased, fleet.Quarantined} {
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
