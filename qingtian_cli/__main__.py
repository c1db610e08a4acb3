from qingtian_cli import main

main(prog_name="qt")
