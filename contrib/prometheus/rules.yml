# List this under rule_files in prometheus.yml.
groups:
  - name: kticks
    rules:
      # In CPUs: 0.5 is half of one CPU, whatever the sampling rate.
      - record: instance_subsystem:kticks_cpus:rate5m
        expr: >
          rate(kticks_subsystem_ticks_total[5m])
          * ignoring (subsystem) group_left () kticks_tick_seconds

      - alert: NetfilterHasDoubled
        # The floor keeps a nearly idle router from alerting.
        expr: >
          instance_subsystem:kticks_cpus:rate5m{subsystem="netfilter"}
          > 2 * avg_over_time(instance_subsystem:kticks_cpus:rate5m{subsystem="netfilter"}[1h] offset 1h)
          and instance_subsystem:kticks_cpus:rate5m{subsystem="netfilter"} > 0.05
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: netfilter has doubled on {{ $labels.instance }}; run kticks triage there

      - alert: RouterFinding
        # kticks-findings(7) says what each id means.
        expr: kticks_finding == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.id }} on {{ $labels.instance }}; run kticks triage there"

      - alert: PacketsAreLost
        # A shaper drops a few in doing its job, and a firewall's drops are unexplained ones.
        expr: >
          rate(kticks_lost_packets_total{cause!~"qdisc|unexplained-loss"}[5m])
          > ignoring (cause) group_left () 0.01 * rate(kticks_received_packets_total[5m])
          and rate(kticks_lost_packets_total[5m]) > 10
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} loses over 1% of its packets to {{ $labels.cause }}"
