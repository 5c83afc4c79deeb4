# promtool test rules rules-test.yml
rule_files: [rules.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      # 600 ticks of 10 ms a minute are 0.1 CPU. After two hours that triples on one router.
      - series: 'kticks_subsystem_ticks_total{instance="tripled",subsystem="netfilter"}'
        values: 0+600x120 73800+1800x30
      - series: 'kticks_subsystem_ticks_total{instance="steady",subsystem="netfilter"}'
        values: 0+600x151
      - series: 'kticks_subsystem_ticks_total{instance="idle",subsystem="netfilter"}'
        values: 0+6x120 738+18x30
      - series: 'kticks_tick_seconds{instance="tripled"}'
        values: 0.01+0x151
      - series: 'kticks_tick_seconds{instance="steady"}'
        values: 0.01+0x151
      - series: 'kticks_tick_seconds{instance="idle"}'
        values: 0.01+0x151
    alert_rule_test:
      - eval_time: 115m
        alertname: NetfilterHasDoubled
      - eval_time: 145m
        alertname: NetfilterHasDoubled
        exp_alerts:
          - exp_labels: {instance: tripled, subsystem: netfilter, severity: warning}
            exp_annotations:
              summary: netfilter has doubled on tripled; run kticks triage there
  - interval: 1m
    input_series:
      - series: 'kticks_finding{instance="lasting",id="conntrack-full"}'
        values: 1+0x30
      - series: 'kticks_finding{instance="passing",id="not-kernel"}'
        values: 0+0x18 1 1 0+0x10
      # 1,000 packets a second, of which 5% go to each of two causes, and 0.5% to a third.
      - series: 'kticks_received_packets_total{instance="lossy"}'
        values: 0+60000x30
      - series: 'kticks_lost_packets_total{instance="lossy",cause="backlog"}'
        values: 0+3000x30
      - series: 'kticks_lost_packets_total{instance="lossy",cause="qdisc"}'
        values: 0+3000x30
      - series: 'kticks_lost_packets_total{instance="lossy",cause="mtu"}'
        values: 0+300x30
    alert_rule_test:
      - eval_time: 20m
        alertname: RouterFinding
        exp_alerts:
          - exp_labels: {instance: lasting, id: conntrack-full, severity: warning}
            exp_annotations:
              summary: conntrack-full on lasting; run kticks triage there
      - eval_time: 20m
        alertname: PacketsAreLost
        exp_alerts:
          - exp_labels: {instance: lossy, cause: backlog, severity: warning}
            exp_annotations:
              summary: lossy loses over 1% of its packets to backlog
