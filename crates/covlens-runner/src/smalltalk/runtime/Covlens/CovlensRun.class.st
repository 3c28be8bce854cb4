"
I run SUnit's tests one by one, and write down how each ended and what it reached.

I send only what Pharo and Amber both understand, and ask first for anything else.
"
Class {
	#name : #CovlensRun,
	#superclass : #Object,
	#instVars : [
		'json',
		'resources'
	],
	#category : #Covlens
}

{ #category : #finding }
CovlensRun >> addTestsOf: aSuite to: tests [
	"Pharo's suites nest, and Amber's is a plain collection."

	| members |
	members := (aSuite respondsTo: #tests) ifTrue: [ aSuite tests ] ifFalse: [ aSuite ].
	members do: [ :each |
		(each isKindOf: TestCase)
			ifTrue: [ tests add: each ]
			ifFalse: [ self addTestsOf: each to: tests ] ]
]

{ #category : #running }
CovlensRun >> outcomeOf: aTest in: aResult [
	aResult errors isEmpty ifFalse: [ ^ 'error' ].
	aResult failures isEmpty ifFalse: [ ^ 'failed' ].
	(self result: aResult lists: #skipped) ifTrue: [ ^ 'skipped' ].
	(self result: aResult lists: #expectedDefects) ifTrue: [ ^ 'expected-failure' ].
	"An asynchronous test of Amber has not ended yet."
	((aTest respondsTo: #isAsync) and: [ aTest isAsync ]) ifTrue: [ ^ 'unknown' ].
	^ 'passed'
]

{ #category : #running }
CovlensRun >> prepareResourcesOf: aTest [
	"Tests share these, so their set-up must count for none. SUnit reports a broken one with the test."

	(aTest respondsTo: #resources) ifFalse: [ ^ self ].
	aTest resources do: [ :resource |
		resources add: resource.
		[ resource isAvailable ] on: Error do: [ :error | nil ] ]
]

{ #category : #running }
CovlensRun >> result: aResult lists: aSelector [
	^ (aResult respondsTo: aSelector) and: [ (aResult perform: aSelector) isEmpty not ]
]

{ #category : #running }
CovlensRun >> run: aTest [
	| result hits milliseconds |
	self prepareResourcesOf: aTest.
	result := TestResult new.
	hits := Covlens hitsDuring: [ milliseconds := [ result runCase: aTest ] timeToRun ].
	(milliseconds respondsTo: #asMilliSeconds) ifTrue: [ milliseconds := milliseconds asMilliSeconds ].
	json nextPutAll: '{"id":'.
	self writeString: aTest class name asString , '>>' , aTest selector asString.
	json nextPutAll: ',"outcome":'.
	self writeString: (self outcomeOf: aTest in: result).
	json nextPutAll: ',"duration_ms":' , milliseconds printString , ',"reached":'.
	self writeIndexes: hits.
	json nextPutAll: '}'
]

{ #category : #running }
CovlensRun >> spectrumOfPackages: packageNames [
	| tests |
	tests := OrderedCollection new.
	packageNames do: [ :each | tests addAll: (self testsInPackage: each) ].
	resources := Set new.
	json := String new writeStream.
	json nextPutAll: '{"spectrum":1,' , CovlensMethods json , ',"tests":['.
	[ tests do: [ :each | self run: each ] separatedBy: [ json nextPutAll: ',' ] ]
		ensure: [ resources do: [ :each | each reset ] ].
	json nextPutAll: '],"outside_tests":'.
	self writeIndexes: Covlens hitsOutsideTests.
	json nextPutAll: '}'.
	^ json contents
]

{ #category : #finding }
CovlensRun >> testsInPackage: aName [
	| tests |
	tests := OrderedCollection new.
	TestCase allSubclasses do: [ :each |
		| package |
		package := each package ifNotNil: [ each package name asString ].
		(package = aName asString and: [ each isAbstract not ])
			ifTrue: [ self addTestsOf: each buildSuite to: tests ] ].
	tests isEmpty ifTrue: [ self error: 'No tests are loaded in the package ' , aName asString ].
	^ tests
]

{ #category : #writing }
CovlensRun >> writeIndexes: indexes [
	json nextPutAll: '['.
	indexes do: [ :each | json nextPutAll: each printString ] separatedBy: [ json nextPutAll: ',' ].
	json nextPutAll: ']'
]

{ #category : #writing }
CovlensRun >> writeString: aString [
	"It is made of names and selectors, so it holds no control character."

	json nextPutAll: '"'.
	aString do: [ :each |
		(each = $" or: [ each = $\ ]) ifTrue: [ json nextPutAll: '\' ].
		json nextPut: each ].
	json nextPutAll: '"'
]
