package link

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"syscall"
)

// hostsOnly asks no name server, since a query would itself leave this machine.
var hostsOnly = &net.Resolver{
	PreferGo: true,
	Dial: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("no name server is asked")
	},
}

// loopbackOnly checks each address as it is dialled, whatever name led to it.
var loopbackOnly = &net.Dialer{
	Resolver: hostsOnly,
	Control: func(_, address string, _ syscall.RawConn) error {
		if dialled, err := netip.ParseAddrPort(address); err != nil || !dialled.Addr().Unmap().IsLoopback() {
			return notLoopback(address)
		}
		return nil
	},
}

func notLoopback(host string) error {
	return fmt.Errorf("%s is not a loopback address, and stoprate checks only servers on this machine; run the server here, and name it as 127.0.0.1", host)
}

// requireLoopbackName gives the dialler's refusal before a run has begun.
func requireLoopbackName(ctx context.Context, host string) error {
	addresses, _ := hostsOnly.LookupNetIP(ctx, "ip", host)
	for _, address := range addresses {
		if address.Unmap().IsLoopback() {
			return nil
		}
	}
	return notLoopback(host)
}
