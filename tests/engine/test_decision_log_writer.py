def test_a_run_logs_each_merge_once_though_it_is_started_again(office):
    office.plan("—")
    office.write("_ct-workorders/_decision-log.md", "# Decision Log\n")
    office.write("_ct-workorders/_tower-state.md", '---\nnext_ids:\n  decision: "D008"\n---\n# State\n')
    office.put_under_git()
    office.run("--isolate")
    office.run("--isolate")
    log = office.read("_ct-workorders/_decision-log.md")
    assert log.count("— 合併 T0001 → main") == 1 and "### D008" in log
    assert 'decision: "D009"' in office.history()
