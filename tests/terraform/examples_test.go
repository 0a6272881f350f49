package terraform

const examples = "../../terraform/examples"
