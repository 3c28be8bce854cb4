"
I tell Metacello how to load the collector.
"
Class {
	#name : #BaselineOfCovlens,
	#superclass : #BaselineOf,
	#category : #BaselineOfCovlens
}

{ #category : #baselines }
BaselineOfCovlens >> baseline: spec [
	<baseline>
	spec for: #common do: [ spec package: 'Covlens' ]
]
