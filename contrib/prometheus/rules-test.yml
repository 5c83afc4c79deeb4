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
