from graphmem.commands import main

main()
