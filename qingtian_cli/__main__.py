from qingtian_cli.launch import run

run()
