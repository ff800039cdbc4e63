module example.com/platform

go 1.25

require example.com/cdk-private-eks-go/cdkprivateeks v0.0.0

// Until it is published: what `npm run package:go` writes.
replace example.com/cdk-private-eks-go/cdkprivateeks => ../../artifacts/go/cdkprivateeks
