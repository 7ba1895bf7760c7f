from biaswatch.cli import main

main()
