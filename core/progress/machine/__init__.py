"""All that goals ask of the machine: Git, files, processes and the network."""
