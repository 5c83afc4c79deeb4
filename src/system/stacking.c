#include "system/stacking.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"

/* The kinds that the kernel gives, by DEVTYPE or by ethtool. */
#define STACKED_KINDS \
	"bridge vlan 802.1Q bond bonding team dsa ifb macvlan macvtap ipvlan openvswitch vrf"
#define PASSES_ON_REFUSALS "vlan 802.1Q macvlan macvtap"
/* For where it gives none: what the kernel, or OpenWrt, calls such interfaces. */
#define STACKED_NAMES "lo ifb* imq* br-* br0* br1* br2* br3* bond* team* vlan* *:* " STACKED_ROW
#define PPP_OVER_A_LINK "pppoe-* l2tp-* pptp-*"
/* A VLAN on a VLAN on a bond. */
#define DEEPEST_STACK 3

/* A dot alone proves nothing: phy0-ap0.sta1 is a station, with counters of its own. */
static bool is_named_like_vlan(const char *name)
{
	const char *dot = strrchr(name, '.');
	uint64_t number;

	return dot ? parse_decimal(dot + 1, &number) : starts_with(name, "vlan");
}

static bool must_go_by_name(const struct link *link)
{
	return !link->kind[0] && !link->is_hardware && !link->is_tun;
}

static bool is_ppp(const struct link *link)
{
	return equal(link->kind, "ppp") ||
	       (must_go_by_name(link) && matches_any("ppp* " PPP_OVER_A_LINK, link->name));
}

static bool is_evidently_stacked(const struct link *link)
{
	if (link->lower_count > 0 || equal(link->name, "lo") ||
	    matches_any(STACKED_KINDS, link->kind))
		return true;
	if (is_ppp(link))
		return matches_any(PPP_OVER_A_LINK, link->name);
	return must_go_by_name(link) &&
	       (matches_any(STACKED_NAMES, link->name) || is_named_like_vlan(link->name));
}

static bool is_doubtful_ppp(const struct link *link)
{
	return !link->is_stacked && is_ppp(link) && !matches_any("pppoa-* 3g-*", link->name);
}

/*
 * sysfs does not say whether PPP runs over Ethernet, or over ATM or a serial line. It is the first
 * if the other interfaces had room for its packets both ways, and IP got no more than they
 * received.
 */
static void judge_ppp(struct network *network, const struct counters *counters)
{
	const struct link *loopback = network_link(network, "lo");
	uint64_t by_ip = counters_row(counters, COUNTER_SNMP, "IpInReceives") +
			 counters_row(counters, COUNTER_SNMP6, "Ip6InReceives");
	uint64_t looped = loopback ? link_count(loopback, RX_PACKETS) : 0;
	uint64_t received[2] = { 0 }, sent[2] = { 0 }; /* by the others, and by PPP */
	bool is_carried;

	for (size_t i = 0; i < network->names.count; i++) {
		const struct link *link = &network->links[i];

		received[is_doubtful_ppp(link)] +=
			link->is_stacked ? 0 : link_count(link, RX_PACKETS);
		sent[is_doubtful_ppp(link)] += link->is_stacked ? 0 : link_count(link, TX_PACKETS);
	}
	is_carried = received[0] >= received[1] - received[1] / 10 && sent[0] >= sent[1] / 2 &&
		     less(by_ip, looped) <= received[0] + received[1] / 2;
	for (size_t i = 0; is_carried && i < network->names.count; i++)
		network->links[i].is_stacked |= is_doubtful_ppp(&network->links[i]);
}

/* Most drivers count an overrun as an error too. */
static struct link_losses counted_losses(const struct link *link)
{
	uint64_t rx_overruns = link_count(link, RX_FIFO), tx_overruns = link_count(link, TX_FIFO);

	return (struct link_losses){ .received = link_drops_of(link, RX_DROPS) - rx_overruns,
				     .sent = link_drops_of(link, TX_DROPS) - tx_overruns,
				     .overruns = rx_overruns + tx_overruns,
				     .errors = less(link_errors(link), rx_overruns + tx_overruns) };
}

static void add_losses(struct link_losses *sum, struct link_losses part)
{
	sum->received += part.received;
	sum->sent += part.sent;
	sum->overruns += part.overruns;
	sum->errors += part.errors;
}

/* A bond's counters include its slaves'. If those are not named, any card may be one. */
static void take_off_slaves(struct link *bond, struct link_losses of_cards)
{
	struct link_losses slaves = bond->lower_count > 0 ? (struct link_losses){ 0 } : of_cards;

	for (size_t i = 0; i < bond->lower_count; i++)
		add_losses(&slaves, counted_losses(bond->lowers[i]));
	bond->own = (struct link_losses){ less(bond->own.received, slaves.received),
					  less(bond->own.sent, slaves.sent),
					  less(bond->own.overruns, slaves.overruns),
					  less(bond->own.errors, slaves.errors) };
}

/* Takes as much as both have from each. */
static void cancel(uint64_t *repeated, uint64_t *unclaimed)
{
	uint64_t both = min_u64(*repeated, *unclaimed);

	*repeated -= both;
	*unclaimed -= both;
}

/* A VLAN counts as its own drops those packets that whatever lies below it refused. */
static void take_off_refusals(const struct network *network, struct link *vlan, uint64_t *refused)
{
	const struct link *below[DEEPEST_STACK * MOST_LOWERS] = { vlan };
	size_t count = 1;

	for (size_t next = 0; next < count; next++) {
		for (size_t i = 0; i < below[next]->lower_count && count < COUNT_OF(below); i++) {
			below[count] = below[next]->lowers[i];
			cancel(&vlan->own.sent, &refused[below[count++] - network->links]);
		}
	}
}

static bool passes_on_refusals(const struct link *link)
{
	if (link->kind[0])
		return matches_any(PASSES_ON_REFUSALS, link->kind);
	return link->is_stacked && (is_named_like_vlan(link->name) || link->lower_count == 1);
}

static void find_own_losses(struct network *network)
{
	uint64_t *refused = allocate(network->names.count, sizeof *refused), all_refused = 0;
	struct link_losses of_cards = { 0 };

	for (size_t i = 0; i < network->names.count; i++) {
		struct link *link = &network->links[i];
		uint64_t at_root = link->root ? link->root->drops : 0;

		link->own = counted_losses(link);
		refused[i] = at_root + (link->is_hardware || link->is_stacked ? 0 : link->own.sent);
		if (link->ingress && equal(link->ingress->kind, "clsact"))
			refused[i] += link->ingress->drops;
		all_refused += link->is_stacked ? 0 : at_root;
		if (!link->is_stacked)
			add_losses(&of_cards, link->own);
	}
	for (size_t i = 0; i < network->names.count; i++) {
		struct link *link = &network->links[i];

		if (link->kind[0] ? starts_with(link->kind, "bond")
				  : link->is_stacked && starts_with(link->name, "bond"))
			take_off_slaves(link, of_cards);
		else if (passes_on_refusals(link) && link->lower_count > 0)
			take_off_refusals(network, link, refused);
		else if (passes_on_refusals(link))
			cancel(&link->own.sent, &all_refused);
	}
	free(refused);
}

void find_stacking(struct network *network, const struct counters *counters)
{
	for (size_t i = 0; i < network->names.count; i++)
		network->links[i].is_stacked = is_evidently_stacked(&network->links[i]);
	judge_ppp(network, counters);
	find_own_losses(network);
}
