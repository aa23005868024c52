from rxndesk.cli.main import main

main(prog_name="rxndesk")
