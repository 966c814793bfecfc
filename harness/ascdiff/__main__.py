from ascdiff.cli import main

main()
