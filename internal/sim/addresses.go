package sim

import (
	"cmp"
	"fmt"
	"math"
	"net"
	"strconv"
)

// An adb server takes whatever listens on these ports for an emulator.
const firstEmulatorPort, lastEmulatorPort = 5554, 5585

// Addresses returns where count phones listen: at listen and the ports after it, or
// with port 0 at any free ones. Its errors name the flags of "cartproof sim".
func Addresses(listen string, count int) ([]string, error) {
	if count < 1 || count > 10000 {
		return nil, fmt.Errorf("-n is %d; give a number of phones from 1 to 10000", count)
	}
	host, service, err := net.SplitHostPort(listen)
	port, errPort := strconv.ParseUint(service, 10, 16)
	if err != nil || errPort != nil {
		return nil, fmt.Errorf("--listen %q is not HOST:PORT; try 127.0.0.1:6100", listen)
	}
	host = cmp.Or(host, "127.0.0.1")
	first, last := int(port), int(port)+count-1
	switch {
	case host != "localhost" && !net.ParseIP(host).IsLoopback():
		return nil, fmt.Errorf("--listen %q is not on loopback, and a simulated phone lets anyone in; use 127.0.0.1, and a tunnel to reach it from elsewhere", listen)
	case first != 0 && first <= lastEmulatorPort && last >= firstEmulatorPort:
		return nil, fmt.Errorf("adb takes ports %d to %d for emulators; choose others with --listen, such as 127.0.0.1:6100", firstEmulatorPort, lastEmulatorPort)
	case last > math.MaxUint16:
		return nil, fmt.Errorf("%d phones do not fit above port %d; choose a lower one with --listen", count, first)
	}
	addresses := make([]string, count)
	for i := range addresses {
		addresses[i] = net.JoinHostPort(host, strconv.Itoa(first+i*min(first, 1)))
	}
	return addresses, nil
}
