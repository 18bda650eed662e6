package app

import (
	"context"
	"fmt"
	"net/netip"

	"seckill/internal/doctor"
	"seckill/internal/webhook"
)

func (n *Node) addOperations(ctx context.Context) error {
	n.operations.Examine = n.examine
	return n.addWebhooks(ctx)
}

func (n *Node) addWebhooks(ctx context.Context) error {
	if n.Config.WebhookURL == "" {
		return nil
	}
	receiver, err := webhook.NewReceiver(n.Config.WebhookURL, n.Config.Secrets.WebhookSecret)
	if err != nil {
		return err
	}
	n.operations.Receiver = receiver
	// Made on every node, so that the status leaves out old sales' history wherever it is asked for.
	sender, err := webhook.NewSender(ctx, n.ledger, receiver, n.log)
	if err != nil {
		return fmt.Errorf("start webhooks: %w", err)
	}
	if n.Config.has(roleWorker) {
		n.jobs = append(n.jobs, sender.Run)
	}
	return nil
}

func (n *Node) examine(ctx context.Context) doctor.Report {
	deployment := doctor.Deployment{
		Ledger: n.ledger, Gate: n.gate, Receiver: n.operations.Receiver,
		AdminAddress: hostOf(n.AdminAddress), AdminToken: n.Config.Secrets.AdminToken, JWTSecret: n.Config.Secrets.JWTSecret,
		BuyerAddress: hostOf(n.BuyerAddress), TrustedProxies: n.door.Proxies,
	}
	if n.Config.MQ != "" {
		deployment.PingBroker = n.pingBroker
	}
	return deployment.Examine(ctx)
}

// hostOf returns the zero address for a listener that the node does not have.
func hostOf(listener string) netip.Addr {
	address, _ := netip.ParseAddrPort(listener)
	return address.Addr().Unmap()
}
